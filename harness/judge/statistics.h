// The stopping rule: whether the spread of two sets of times settles a speedup.
#pragma once

#include <vector>

namespace warpbook {

enum class SpeedVerdict { kNeedMoreSamples, kFastEnough, kTooSlow, kTooNoisy };

inline constexpr std::size_t kFewestSamples = 3;
inline constexpr std::size_t kMostSamples = 25;

// 0 gives the least value, 0.5 the median, 1 the greatest.
double quantile(std::vector<double> values, double fraction);
double median(std::vector<double> values);

// The verdict when this many samples leave the question open.
SpeedVerdict undecided(std::size_t samples);

// Takes equally many times of both.
SpeedVerdict judge_by_spread(const std::vector<double>& baseline, const std::vector<double>& answer,
                             double threshold);

}  // namespace warpbook
