// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

// Readings lie between -2 * spread and 0.
inline warpbook::Problem watch_batch(int spread, int earlier_peak) {
  return [=](warpbook::Trial& trial) {
    const int n = trial.size().x, limit = -spread;
    const auto& readings =
        trial.input("readings", trial.random().integers(n, -2 * spread, 0, trial.data()));
    std::vector<int> count = trial.input("count", trial.random().integers(1, 1, 1000));
    std::vector<int> peak = trial.input("peak", std::vector<int>{earlier_peak});
    trial.number("n", n);
    trial.number("limit", limit);
    trial.run();
    for (const int reading : readings) {
      count[0] += reading > limit ? 1 : 0;
      peak[0] = std::max(peak[0], reading);
    }
    trial.expect_equal("count", count);
    trial.expect_equal("peak", peak);
  };
}

inline const warpbook::Problem kNewPeak = watch_batch(1'000'000, -3'000'000);
inline const warpbook::Problem kOldPeakStands = watch_batch(3, 5);
