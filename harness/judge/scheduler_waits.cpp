#include "judge/scheduler_waits.h"

#include <algorithm>

namespace warpbook {

CorrectedTimes::CorrectedTimes(std::vector<TimingSample> samples) : samples_(std::move(samples)) {
  const double fastest = std::ranges::min(samples_, {}, &TimingSample::seconds).seconds;
  for (const TimingSample& sample : samples_) {
    // The GPU may have worked during a wait. Only a faster sample proves that the wait cost time.
    seconds_.push_back(std::max(fastest, sample.seconds - sample.waited));
    longest_without_wait_ = std::max(longest_without_wait_, sample.seconds - sample.waited);
  }
}

double CorrectedTimes::without_waits() const {
  return std::min(median(seconds_), longest_without_wait_);
}

std::size_t CorrectedTimes::count_within(double seconds) const {
  return std::ranges::count_if(
      samples_, [&](const TimingSample& sample) { return sample.seconds <= seconds; });
}

bool could_be_due_to_waits(SpeedVerdict verdict, const CorrectedTimes& baseline,
                           const CorrectedTimes& answer, double threshold) {
  if (verdict == SpeedVerdict::kFastEnough) {
    // Taking waits off can bring every sample down to a single lucky one, so several must be real.
    return baseline.without_waits() / median(answer.seconds()) < threshold ||
           answer.count_within(baseline.without_waits() / threshold) < kFewestSamples;
  }
  // Taking waits off the baseline may take too much, and only many samples make up for that.
  const double baseline_seconds = answer.seconds().size() < kMostSamples
                                      ? quantile(baseline.seconds(), 0)
                                      : baseline.without_waits();
  return verdict == SpeedVerdict::kTooSlow &&
         baseline_seconds >= threshold * answer.without_waits();
}

}  // namespace warpbook
