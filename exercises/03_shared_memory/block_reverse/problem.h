// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline warpbook::Problem reverse_table(bool fixed) {
  return [=](warpbook::Trial& trial) {
    const int length = trial.size().x, rows = trial.size().y;
    const auto& before =
        trial.input("table", trial.random().integers(trial.size().count(), 1, 999'999));
    trial.number("length", length);
    trial.number("rows", rows);
    trial.number("fixed", fixed);
    trial.layout("table", {length, rows});
    trial.run();
    std::vector<int> after = before;
    for (auto row = after.begin(); row != after.end(); row += length)
      std::reverse(row, row + length);
    trial.expect_equal("table", after);
  };
}

inline warpbook::Case fixed_rows(int rows) {
  return warpbook::Case(reverse_table(true), {256, rows}).with("reverse_fixed_rows");
}

inline warpbook::Cases any_rows(const std::vector<warpbook::Size>& sizes) {
  return warpbook::cases(reverse_table(false), sizes, {warpbook::Data::kRandom}, "reverse_rows");
}
