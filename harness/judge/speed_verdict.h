// When measured times are enough to decide. It sees only numbers, so it is tested without a card.
#pragma once

#include <vector>

#include "protocol/lap.h"

namespace warpbook {

class Timings {
 public:
  // `reported` is by the runner's clock and `judged` by the judge's, over a span that holds it.
  void add(Lap reported, double judged);

  std::size_t count() const { return reported_.size(); }
  // 0 is the fastest, 0.5 the median, 1 the slowest. If the runner's clock is always well behind
  // the judge's, the judge's is used.
  double quantile(double fraction) const;
  // The median, or less if waiting for a core could account for it.
  double without_waits() const;
  bool clocks_agree() const;
  // The least by which the judge's clock was ahead.
  double least_delay() const;

 private:
  std::vector<double> reported_;
  std::vector<double> judged_;
  double longest_without_wait_ = 0;
};

double median(std::vector<double> seconds);

enum class SpeedVerdict { kNeedMoreSamples, kFastEnough, kTooSlow, kTooNoisy };

inline constexpr std::size_t kMostSamples = 25;

SpeedVerdict judge_speed(const Timings& baseline, const Timings& answer, double threshold);

}  // namespace warpbook
