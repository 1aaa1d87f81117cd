// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

// `reshape` may change the random input first.
inline warpbook::Problem find_largest(void (*reshape)(std::vector<float>&) = nullptr) {
  return [=](warpbook::Trial& trial) {
    std::vector<float> values = trial.random().floats(trial.size().x, trial.data());
    if (reshape != nullptr) reshape(values);
    const auto& in = trial.input("in", std::move(values));
    trial.number("n", trial.size().x);
    trial.run();
    const auto first = static_cast<int>(std::max_element(in.begin(), in.end()) - in.begin());
    trial.expect_equal("index", std::vector<int>{first});
  };
}

inline void all_negative(std::vector<float>& in) {
  for (float& value : in) value -= 3;
}

inline void all_minus_infinity(std::vector<float>& in) { in.assign(in.size(), -INFINITY); }

inline void largest_last(std::vector<float>& in) { in.back() = 3; }

// The first of the ties is at an odd place, and those after it are in every thread and block.
inline void late_ties(std::vector<float>& in) {
  for (std::size_t i = in.size() / 3 | 1; i < in.size(); ++i) in[i] = 3;
}
