// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void sum_squares(warpbook::Trial& trial) {
  const int n = trial.size().x;
  const auto& x = trial.input("x", trial.random().integers(n, -30'000, 30'000));
  const auto& y = trial.input("y", trial.random().integers(n, -30'000, 30'000));
  trial.number("n", n);
  trial.run();
  trial.expect_equal("out", n, [&](std::size_t i) { return x[i] * x[i] + y[i] * y[i]; });
}
