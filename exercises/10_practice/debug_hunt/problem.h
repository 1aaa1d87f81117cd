// The inputs that your code gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void subtract_row_max(warpbook::Trial& trial) {
  const int width = trial.size().x, height = trial.size().y;
  const std::vector<int> places = warpbook::telling_places(width);
  std::vector<int> values, expected;
  for (int y = 0; y < height; ++y) {
    // Some rows are negative, and some as low as can be. The maximum moves from row to row.
    const int highest = std::array{999'999, -2, -999'990}[y % 3];
    std::vector<int> row = trial.random().integers(width, -1'000'000, highest);
    row[places[y % places.size()]] = highest + 1;
    const int largest = *std::max_element(row.begin(), row.end());
    values.insert(values.end(), row.begin(), row.end());
    for (const int value : row) expected.push_back(value - largest);
  }
  trial.input("in", std::move(values));
  trial.number("width", width);
  trial.number("height", height);
  trial.layout("out", {width, height});
  trial.run();
  trial.expect_equal("out", expected);
}
