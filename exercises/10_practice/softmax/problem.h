// The inputs that your code gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void softmax_rows(warpbook::Trial& trial) {
  const int width = trial.size().x, height = trial.size().y;
  std::vector<float> values = trial.random().floats(trial.size().count(), trial.data());
  // Two rows in three lie where a plain exponential overflows, or vanishes.
  for (std::size_t y = 0; y < static_cast<std::size_t>(height); ++y) {
    const float offset = std::array{0.0F, 500.0F, -500.0F}[y % 3];
    for (float& value : std::span(&values[y * width], width)) value = 4 * value + offset;
  }
  const auto& in = trial.input("in", std::move(values));
  trial.number("width", width);
  trial.number("height", height);
  trial.layout("out", {width, height});
  trial.run();

  // A rounding for each term of the sum, and room for the fast exponential's own error.
  const double relative_error = (width + 128) * warpbook::kRoundingError;
  std::vector<double> powers(width);
  double sum = 0;
  std::size_t row_start = in.size() + 1;  // No row yet.
  trial.expect_near("out", in.size(), [&](std::size_t i) {
    if (i - row_start >= powers.size()) {
      row_start = i - i % width;
      const float* row = &in[row_start];
      const float largest = *std::max_element(row, row + width);
      for (int x = 0; x < width; ++x) powers[x] = std::exp(row[x] - largest);
      sum = std::accumulate(powers.begin(), powers.end(), 0.0);
    }
    const double share = powers[i - row_start] / sum;
    return warpbook::Near{share, share * relative_error};
  });
}
