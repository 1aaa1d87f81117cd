#include "judge/speed_verdict.h"

#include <algorithm>
#include <cmath>

namespace warpbook {
namespace {

constexpr std::size_t kFewestSamples = 3;
constexpr std::size_t kFewestForQuartiles = 7;
// With few samples, even the extremes must be this factor away from the threshold.
constexpr double kClearMargin = 1.15;
// A speedup known only to within this factor cannot settle a close call.
constexpr double kWidestSpread = 1.25;
// Two messages between idle processes take far less than this.
constexpr double kMessageSeconds = 500e-6;

double quantile_of(std::vector<double> values, double fraction) {
  std::sort(values.begin(), values.end());
  return values[std::lround(fraction * static_cast<double>(values.size() - 1))];
}

SpeedVerdict judge_by_spread(const Timings& baseline, const Timings& answer, double threshold) {
  if (answer.count() < kFewestSamples) return SpeedVerdict::kNeedMoreSamples;
  const bool few = answer.count() < kFewestForQuartiles;
  const double tail = few ? 0 : 0.25;
  const double margin = few ? kClearMargin : 1;
  const double lowest = baseline.quantile(tail) / answer.quantile(1 - tail);
  const double highest = baseline.quantile(1 - tail) / answer.quantile(tail);
  if (lowest >= threshold * margin) return SpeedVerdict::kFastEnough;
  // An honest runner on a busy host looks like a lying one at first. The baseline's runner is
  // honest for sure, so it shows which this is.
  if (!answer.clocks_agree()) {
    if (answer.count() < kMostSamples) return SpeedVerdict::kNeedMoreSamples;
    if (baseline.least_delay() > kMessageSeconds) return SpeedVerdict::kTooNoisy;
  }
  if (highest < threshold / margin) return SpeedVerdict::kTooSlow;
  if (answer.count() < kMostSamples) return SpeedVerdict::kNeedMoreSamples;
  if (highest / lowest > kWidestSpread) return SpeedVerdict::kTooNoisy;
  const double median = baseline.quantile(0.5) / answer.quantile(0.5);
  return median >= threshold ? SpeedVerdict::kFastEnough : SpeedVerdict::kTooSlow;
}

// A runner that shares its core can be late by the same few milliseconds again and again, which no
// spread shows.
bool could_be_due_to_waits(SpeedVerdict verdict, const Timings& baseline, const Timings& answer,
                           double threshold) {
  // The answer's runner could make its waits up, so they never help it to pass.
  if (verdict == SpeedVerdict::kFastEnough) {
    return baseline.without_waits() / answer.quantile(0.5) < threshold;
  }
  // Taking waits off the baseline may take too much, and only many laps make up for that.
  const double baseline_seconds =
      answer.count() < kMostSamples ? baseline.quantile(0) : baseline.without_waits();
  return verdict == SpeedVerdict::kTooSlow &&
         baseline_seconds >= threshold * answer.without_waits();
}

}  // namespace

void Timings::add(Lap reported, double judged) {
  reported_.push_back(reported.seconds);
  judged_.push_back(judged);
  longest_without_wait_ = std::max(longest_without_wait_, reported.seconds - reported.waited);
}

bool Timings::clocks_agree() const {
  // A busy host delays the judge now and then, so one sample that agrees is enough.
  bool agrees = false;
  bool possible = true;
  for (std::size_t i = 0; i < count(); ++i) {
    agrees = agrees || judged_[i] - reported_[i] <= kMessageSeconds + judged_[i] / 10;
    possible = possible && reported_[i] > 0;
  }
  return agrees && possible;
}

double Timings::least_delay() const {
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < count(); ++i) least = std::min(least, judged_[i] - reported_[i]);
  return least;
}

double Timings::quantile(double fraction) const {
  return quantile_of(clocks_agree() ? reported_ : judged_, fraction);
}

double Timings::without_waits() const {
  // A wait may overlap the card's work, so the call takes at least what is left of any one lap.
  return clocks_agree() ? std::min(quantile(0.5), longest_without_wait_) : quantile(0.5);
}

double median(std::vector<double> seconds) { return quantile_of(std::move(seconds), 0.5); }

SpeedVerdict judge_speed(const Timings& baseline, const Timings& answer, double threshold) {
  const SpeedVerdict verdict = judge_by_spread(baseline, answer, threshold);
  if (!could_be_due_to_waits(verdict, baseline, answer, threshold)) return verdict;
  return answer.count() < kMostSamples ? SpeedVerdict::kNeedMoreSamples : SpeedVerdict::kTooNoisy;
}

}  // namespace warpbook
