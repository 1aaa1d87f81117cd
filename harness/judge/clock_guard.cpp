#include "judge/clock_guard.h"

#include <algorithm>

namespace warpbook {
namespace {

using records::JudgedSample;

// Two messages between idle processes take far less than this.
constexpr double kMessageSeconds = 500e-6;

// The shortest call that the judge's time can stand for, if the judge was prompt.
double least_plausible(const JudgedSample& sample) { return 0.9 * sample.judged - kMessageSeconds; }

bool clocks_agree(const JudgedSamples& samples) {
  const auto agrees = [](const JudgedSample& one) {
    return one.reported.seconds >= least_plausible(one);
  };
  const auto is_possible = [](const JudgedSample& one) { return one.reported.seconds > 0; };
  // A busy host delays the judge now and then, so one sample that agrees is enough.
  return std::ranges::any_of(samples, agrees) && std::ranges::all_of(samples, is_possible);
}

bool judge_was_always_late(const JudgedSamples& samples) {
  return std::ranges::all_of(samples, [](const JudgedSample& one) {
    return one.judged - one.reported.seconds > kMessageSeconds;
  });
}

}  // namespace

std::vector<TimingSample> reported_times(const JudgedSamples& samples) {
  std::vector<TimingSample> times;
  for (const JudgedSample& one : samples) times.push_back(one.reported);
  return times;
}

std::vector<TimingSample> believed_times(const JudgedSamples& samples) {
  if (clocks_agree(samples)) return reported_times(samples);
  std::vector<TimingSample> times;
  for (const JudgedSample& one : samples) times.push_back({.seconds = one.judged});
  return times;
}

bool clocks_leave_doubt(SpeedVerdict verdict, const JudgedSamples& baseline,
                        const JudgedSamples& answer, double baseline_seconds, double threshold) {
  if (verdict == SpeedVerdict::kFastEnough) {
    // A runner could tell the truth once and lie from then on, so the judge must see one fast call.
    return std::ranges::none_of(answer, [&](const JudgedSample& one) {
      return threshold * least_plausible(one) <= baseline_seconds;
    });
  }
  // An honest runner on a busy host looks like a lying one. The baseline's shows which this is.
  return !clocks_agree(answer) && (answer.size() < kMostSamples || judge_was_always_late(baseline));
}

}  // namespace warpbook
