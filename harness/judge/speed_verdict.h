// When measured times are enough to decide. It sees only numbers, so it is tested without a card.
#pragma once

#include <vector>

#include "protocol/lap.h"

namespace warpbook {

struct Sample {
  Lap reported;       // By the runner's clock.
  double judged = 0;  // By the judge's, over a span that holds the lap.
};

double median(std::vector<double> seconds);

enum class SpeedVerdict { kNeedMoreSamples, kFastEnough, kTooSlow, kTooNoisy };

inline constexpr std::size_t kMostSamples = 25;

struct SpeedRuling {
  SpeedVerdict verdict;
  // The typical times. On a busy host their ratio tends to be low.
  double baseline_seconds, answer_seconds;
};

// Takes equally many samples of both, and at least one.
SpeedRuling judge_speed(const std::vector<Sample>& baseline, const std::vector<Sample>& answer,
                        double threshold);

}  // namespace warpbook
