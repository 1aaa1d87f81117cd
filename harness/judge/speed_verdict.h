// The verdict on measured times; docs/timing.md has the rules. It sees only numbers, so it is
// tested without a GPU.
#pragma once

#include "judge/clock_guard.h"
#include "judge/statistics.h"

namespace warpbook {

struct SpeedRuling {
  SpeedVerdict verdict;
  // The typical times. On a busy host their ratio tends to be low.
  double baseline_seconds, answer_seconds;
};

// Takes equally many samples of both, and at least one.
SpeedRuling judge_speed(const JudgedSamples& baseline, const JudgedSamples& answer,
                        double threshold);

}  // namespace warpbook
