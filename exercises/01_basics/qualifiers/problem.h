// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline int steps_from(int x) { return x == 1 ? 0 : 1 + steps_from(x % 2 == 0 ? x / 2 : 3 * x + 1); }

inline void count_on_both_sides(warpbook::Trial& trial) {
  constexpr int kLargestStart = 10'000;  // No term then overflows an int.
  const int n = trial.size().x;
  const int start = trial.random().integer(2, kLargestStart);
  std::vector<int> numbers = trial.random().integers(n, 1, kLargestStart);
  if (n > 2) numbers[n / 2] = 1;  // This one takes no step at all.
  const auto& starts = trial.input("starts", std::move(numbers));
  trial.number("n", n);
  trial.number("start", start);
  trial.run();
  trial.expect_reported("the result of steps_on_host", {static_cast<double>(steps_from(start))});
  trial.expect_equal("steps", n, [&](std::size_t i) { return steps_from(starts[i]); });
}
