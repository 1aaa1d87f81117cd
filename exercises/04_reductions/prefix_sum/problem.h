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

// The totals jump about between minus a billion and a billion, so they need all of an int.
inline void scan_large_integers(warpbook::Trial& trial) {
  const int n = trial.size().x;
  const std::vector<int> totals = trial.random().integers(n, -1'000'000'000, 1'000'000'000);
  std::vector<int> in(n);
  std::adjacent_difference(totals.begin(), totals.end(), in.begin());
  trial.input("in", std::move(in));
  trial.number("n", n);
  trial.run();

  trial.expect_equal("out", totals);
}
