// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline warpbook::Problem compact_between(int lowest, int highest) {
  return [=](warpbook::Trial& trial) {
    const int n = trial.size().x;
    const auto& in = trial.input("in", trial.random().integers(n, lowest, highest, trial.data()));
    trial.number("n", n);
    trial.run();

    // How many more times each value must appear. The order is free.
    std::vector<int> missing(std::max(highest, 0) + 1);
    for (const int value : in) ++missing[std::max(value, 0)];
    const int kept = n - missing[0];
    trial.expect_equal("count", std::vector<int>{kept});
    const auto out = trial.output<int>("out");
    for (int i = 0; i < kept; ++i) {
      if (out[i] > 0 && out[i] <= highest && missing[out[i]]-- > 0) continue;
      const std::string fault =
          warpbook::is_poison(out[i], i)
              ? "was never written"
              : "is " + std::to_string(out[i]) + (out[i] > 0 ? ", once too often" : "");
      trial.expect(false, "The output starts with the positive inputs, each once.",
                   "out[" + std::to_string(i) + "] " + fault);
    }
  };
}

inline const warpbook::Problem kKeepsHalf = compact_between(-5000, 5000);
