// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void add_vectors(warpbook::Trial& trial) {
  const int n = trial.size().x;
  const auto& a = trial.input("a", trial.random().floats(n, trial.data()));
  const auto& b = trial.input("b", trial.random().floats(n, trial.data()));
  trial.number("n", n);
  trial.run();
  // A single addition rounds the same way on every processor, so the bits must match.
  trial.expect_equal("c", n, [&](std::size_t i) { return a[i] + b[i]; });
}
