// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void negate_floats(warpbook::Trial& trial) {
  const int n = trial.size().x;
  const auto& in = trial.input("in", trial.random().floats(n, trial.data()));
  trial.number("n", n);
  trial.run();
  trial.expect_equal("out", n, [&](std::size_t i) { return -in[i]; });
}
