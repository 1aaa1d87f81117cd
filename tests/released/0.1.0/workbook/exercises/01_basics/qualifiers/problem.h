// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline int steps_from(int x) { return x == 1 ? 0 : 1 + steps_from(x % 2 == 0 ? x / 2 : 3 * x + 1); }

inline void count_on_both_sides(warpbook::Trial& trial) {
  constexpr int kLargestStart = 10'000;  // No term then overflows an int.
  const int n = trial.size().x;
  const int start = trial.random().integer(2, kLargestStart);
  const auto& starts = trial.input("starts", trial.random().integers(n, 1, kLargestStart));
  trial.number("n", n);
  trial.number("start", start);
  trial.run();
  trial.expect_reported("the result of steps_on_host", {static_cast<double>(steps_from(start))});
  trial.expect_equal("steps", n, [&](std::size_t i) { return steps_from(starts[i]); });
}
