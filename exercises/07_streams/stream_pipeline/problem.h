// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void settle_floats(warpbook::Trial& trial) {
  const int n = trial.size().x;
  const auto& in = trial.input("host_in", trial.random().floats(n, trial.data()));
  trial.number("n", n);
  trial.run();

  // The kernel's rounds add up to one multiplication and one addition.
  constexpr int kRounds = 1024;
  constexpr double kKeep = 0.999f, kGain = 0.001f;
  const double scale = std::pow(kKeep, kRounds);
  const double offset = kGain * (1 - scale) / (1 - kKeep);
  // Each round rounds once, and no value is larger than 1.
  const double tolerance = kRounds * warpbook::kRoundingError;
  trial.expect_near("host_out", n, [&](std::size_t i) {
    return warpbook::Near{in[i] * scale + offset, tolerance};
  });
}
