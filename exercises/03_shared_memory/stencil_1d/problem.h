// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline warpbook::Problem sum_windows(int radius) {
  return [=](warpbook::Trial& trial) {
    const int n = trial.size().x;
    const auto& in = trial.input("in", trial.random().integers(n, 1, 999));
    trial.number("n", n);
    trial.number("radius", radius);
    trial.run();
    std::vector<long> before(n + 1);  // The sum of all the elements before each place.
    for (int i = 0; i < n; ++i) before[i + 1] = before[i] + in[i];
    trial.expect_equal("out", n, [&](std::size_t place) {
      const int i = static_cast<int>(place);
      return static_cast<int>(before[std::min(i + radius + 1, n)] -
                              before[std::max(i - radius, 0)]);
    });
  };
}

inline warpbook::Cases at_radii(const std::vector<int>& radii,
                                const std::vector<warpbook::Size>& sizes) {
  warpbook::Cases all;
  for (const warpbook::Size size : sizes) {
    for (const int radius : radii) {
      all.push_back(
          warpbook::Case(sum_windows(radius), size).with("radius " + std::to_string(radius)));
    }
  }
  return all;
}
