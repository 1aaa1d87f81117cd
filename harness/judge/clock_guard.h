// An answer shares its process with the runner's stopwatch, and could forge its times. So the judge
// times each call too. It may learn of a call's end late, so its clock is only a check.
#pragma once

#include "judge/statistics.h"
#include "protocol/events.h"

namespace warpbook {

using JudgedSamples = std::vector<records::JudgedSample>;

// The runner's own times.
std::vector<TimingSample> reported_times(const JudgedSamples& samples);
// The runner's times if the judge's clock bears them out, and otherwise the judge's.
std::vector<TimingSample> believed_times(const JudgedSamples& samples);

// Whether a pass could rest on forged times, or a failure on an honest runner that was disbelieved.
bool clocks_leave_doubt(SpeedVerdict verdict, const JudgedSamples& baseline,
                        const JudgedSamples& answer, double baseline_seconds, double threshold);

}  // namespace warpbook
