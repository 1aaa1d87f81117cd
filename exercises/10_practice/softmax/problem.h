// The inputs that your code gets, and the result that it must give.
#pragma once

#include <cfloat>

#include "warpbook/check.h"

inline void expect_softmax(warpbook::Trial& trial, std::vector<float> scores) {
  const int width = trial.size().x, height = trial.size().y;
  const auto& in = trial.input("in", std::move(scores));
  trial.number("width", width);
  trial.number("height", height);
  trial.layout("out", {width, height});
  trial.run();

  std::vector<double> powers(width);
  double sum = 0;
  float largest = 0;
  std::size_t row_start = in.size() + 1;  // No row yet.
  trial.expect_near("out", in.size(), [&](std::size_t i) {
    if (i - row_start >= powers.size()) {
      row_start = i - i % width;
      const float* row = &in[row_start];
      largest = *std::max_element(row, row + width);
      for (int x = 0; x < width; ++x) powers[x] = std::exp(row[x] - largest);
      sum = std::accumulate(powers.begin(), powers.end(), 0.0);
    }
    const double share = powers[i - row_start] / sum;
    // A rounding for each term of the sum, and room for the fast exponential's own error, which
    // grows with its argument. A share that is too small for a normal float may become zero.
    const double roundings = width + 128 + 8.0 * (largest - in[i]);
    return warpbook::Near{share, share * roundings * warpbook::kRoundingError + 4 * FLT_MIN};
  });
}

// Two rows in three lie where a plain exponential overflows, or vanishes.
inline warpbook::Problem softmax_around(float distance) {
  return [=](warpbook::Trial& trial) {
    const std::size_t width = trial.size().x, height = trial.size().y;
    std::vector<float> scores = trial.random().floats(width * height, trial.data());
    for (std::size_t y = 0; y < height; ++y) {
      const float offset = std::array{0.0F, distance, -distance}[y % 3];
      for (float& score : std::span(&scores[y * width], width)) score = 4 * score + offset;
    }
    expect_softmax(trial, std::move(scores));
  };
}

inline void softmax_rows(warpbook::Trial& trial) { softmax_around(500)(trial); }

// One score in each row towers over the rest, so that a shift by anything less overflows.
inline void softmax_of_spikes(warpbook::Trial& trial) {
  const std::size_t width = trial.size().x, height = trial.size().y;
  const std::vector<int> places = warpbook::telling_places(trial.size().x);
  std::vector<float> scores = trial.random().floats(width * height);
  for (float& score : scores) score *= 100;
  for (std::size_t y = 0; y < height; ++y) {
    scores[y * width + places[y % places.size()]] = trial.random().real(200, 400);
  }
  expect_softmax(trial, std::move(scores));
}

// With a row for each place in which the spike might be overlooked.
inline warpbook::Case spiked_rows(int width) {
  const auto rows = static_cast<int>(warpbook::telling_places(width).size());
  return warpbook::Case(softmax_of_spikes, {width, rows}).with("a spike in each row");
}
