// The inputs that your code gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void expect_packed(warpbook::Trial& trial, const std::vector<int>& lengths) {
  const int row_count = trial.size().x;
  const int longest = *std::max_element(lengths.begin(), lengths.end());
  warpbook::Random& random = trial.random();
  // The rows lie scattered over a heap, in no particular order.
  std::vector<int> starts = random.permutation(row_count);
  for (int& start : starts) start *= longest;
  const auto& heap =
      trial.input("heap", random.floats(static_cast<std::size_t>(longest) * row_count));

  std::vector<float> packed;
  for (int r = 0; r < row_count; ++r) {
    packed.insert(packed.end(), heap.begin() + starts[r], heap.begin() + starts[r] + lengths[r]);
  }
  trial.input("starts", starts);
  trial.input("lengths", lengths);
  trial.number("row_count", row_count);
  trial.number("total", static_cast<double>(packed.size()));
  trial.kernels_touch_at_least(0);
  trial.run();
  trial.expect_equal("device_out", packed);
}

inline void upload_rows(warpbook::Trial& trial) {
  constexpr int kLongestRow = 128;
  std::vector<int> lengths = trial.random().integers(trial.size().x, 0, kLongestRow, trial.data());
  lengths.front() = 1;  // No one row's length may stand in for the others'.
  lengths.back() = kLongestRow - 1;
  expect_packed(trial, lengths);
}
