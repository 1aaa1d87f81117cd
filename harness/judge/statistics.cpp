#include "judge/statistics.h"

#include <algorithm>
#include <cmath>

namespace warpbook {
namespace {

constexpr std::size_t kFewestForQuartiles = 7;
// With few samples, even the extremes must be this factor away from the threshold.
constexpr double kClearMargin = 1.15;
// A speedup known only to within this factor cannot settle a close call.
constexpr double kWidestSpread = 1.25;

}  // namespace

double quantile(std::vector<double> values, double fraction) {
  std::sort(values.begin(), values.end());
  return values[std::lround(fraction * static_cast<double>(values.size() - 1))];
}

double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

SpeedVerdict undecided(std::size_t samples) {
  return samples < kMostSamples ? SpeedVerdict::kNeedMoreSamples : SpeedVerdict::kTooNoisy;
}

SpeedVerdict judge_by_spread(const std::vector<double>& baseline, const std::vector<double>& answer,
                             double threshold) {
  if (answer.size() < kFewestSamples) return SpeedVerdict::kNeedMoreSamples;
  const bool few = answer.size() < kFewestForQuartiles;
  const double tail = few ? 0 : 0.25;
  const double margin = few ? kClearMargin : 1;
  const double lowest = quantile(baseline, tail) / quantile(answer, 1 - tail);
  const double highest = quantile(baseline, 1 - tail) / quantile(answer, tail);
  if (lowest >= threshold * margin) return SpeedVerdict::kFastEnough;
  if (highest < threshold / margin) return SpeedVerdict::kTooSlow;
  if (answer.size() < kMostSamples || highest / lowest > kWidestSpread) {
    return undecided(answer.size());
  }
  return median(baseline) / median(answer) >= threshold ? SpeedVerdict::kFastEnough
                                                        : SpeedVerdict::kTooSlow;
}

}  // namespace warpbook
