// The inputs that your code gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void upload_rows(warpbook::Trial& trial) {
  const int row_count = trial.size().x;
  // A handful of rows are long ones, which no small buffer holds.
  const int longest = row_count > 2 && row_count < 10 ? 300'007 : 128;
  warpbook::Random& random = trial.random();
  std::vector<int> lengths = random.integers(row_count, 0, longest, trial.data());
  lengths.front() = 1;  // No one row's length may stand in for the others'.
  lengths.back() = longest - 1;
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
