// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void scan_integers(warpbook::Trial& trial) {
  const int n = trial.size().x;
  const auto& in = trial.input("in", trial.random().integers(n, -50, 100, trial.data()));
  trial.number("n", n);
  trial.run();
  std::vector<int> totals(n);
  std::partial_sum(in.begin(), in.end(), totals.begin());
  trial.expect_equal("out", totals);
}
