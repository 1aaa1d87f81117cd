// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void expect_watched(warpbook::Trial& trial, std::vector<int> batch, int limit,
                           int earlier_peak) {
  const auto& readings = trial.input("readings", std::move(batch));
  std::vector<int> count = trial.input("count", trial.random().integers(1, 1, 1000));
  std::vector<int> peak = trial.input("peak", std::vector<int>{earlier_peak});
  trial.number("n", trial.size().x);
  trial.number("limit", limit);
  trial.run();

  for (const int reading : readings) {
    count[0] += reading > limit ? 1 : 0;
    peak[0] = std::max(peak[0], reading);
  }
  trial.expect_equal("count", count);
  trial.expect_equal("peak", peak);
}

// The limit lies half way between the lowest reading and the highest.
inline warpbook::Problem watch_batch(int lowest, int highest, int earlier_peak) {
  return [=](warpbook::Trial& trial) {
    expect_watched(trial, trial.random().integers(trial.size().x, lowest, highest, trial.data()),
                   std::midpoint(lowest, highest), earlier_peak);
  };
}

// Only the reading at this place is above zero.
inline warpbook::Problem peak_at(int place) {
  return [=](warpbook::Trial& trial) {
    std::vector<int> batch = trial.random().integers(trial.size().x, -1000, 0);
    batch[place] = trial.random().integer(1, INT_MAX);
    expect_watched(trial, std::move(batch), -500, -1000);
  };
}

inline const warpbook::Problem kNewPeak = watch_batch(-2'000'000, 0, -3'000'000);
inline const warpbook::Problem kOldPeakStands = watch_batch(-6, 0, 5);
