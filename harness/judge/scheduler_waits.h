// A runner that shares its CPU core can be late by the same few milliseconds again and again, which
// no spread shows. So each sample says how long the scheduler kept the runner waiting.
#pragma once

#include "judge/statistics.h"
#include "protocol/timing_sample.h"

namespace warpbook {

// The times of one runner's calls, cleared of waits as far as that is safe.
class CorrectedTimes {
 public:
  explicit CorrectedTimes(std::vector<TimingSample> samples);

  const std::vector<double>& seconds() const { return seconds_; }
  // The median, or less if every sample waited: then even the fastest may have been late.
  double without_waits() const;
  // How many samples were no longer than this, waits included.
  std::size_t count_within(double seconds) const;

 private:
  std::vector<TimingSample> samples_;
  std::vector<double> seconds_;
  double longest_without_wait_ = 0;
};

bool could_be_due_to_waits(SpeedVerdict verdict, const CorrectedTimes& baseline,
                           const CorrectedTimes& answer, double threshold);

}  // namespace warpbook
