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

// The shortest call that the judge's time can stand for, if the judge was prompt.
double least_plausible(const Sample& sample) { return 0.9 * sample.judged - kMessageSeconds; }

bool clocks_agree(const std::vector<Sample>& samples) {
  const auto agrees = [](const Sample& one) {
    return one.reported.seconds >= least_plausible(one);
  };
  const auto is_possible = [](const Sample& one) { return one.reported.seconds > 0; };
  // A busy host delays the judge now and then, so one sample that agrees is enough.
  return std::ranges::any_of(samples, agrees) && std::ranges::all_of(samples, is_possible);
}

bool judge_was_always_late(const std::vector<Sample>& samples) {
  return std::ranges::all_of(samples, [](const Sample& one) {
    return one.judged - one.reported.seconds > kMessageSeconds;
  });
}

// The times of one runner's calls, cleared of waits for a core as far as that is safe.
class Timings {
 public:
  Timings(const std::vector<Sample>& samples, bool believes_runner) {
    for (const Sample& one : samples) {
      laps_.push_back(believes_runner ? one.reported : Lap{one.judged});
    }
    const double fastest = std::ranges::min(laps_, {}, &Lap::seconds).seconds;
    for (const Lap& lap : laps_) {
      // The card may have worked during a wait. Only a faster lap proves that it cost time.
      seconds_.push_back(std::max(fastest, lap.seconds - lap.waited));
      longest_without_wait_ = std::max(longest_without_wait_, lap.seconds - lap.waited);
    }
  }

  std::size_t count() const { return seconds_.size(); }
  // 0 is the fastest, 0.5 the median, 1 the slowest.
  double quantile(double fraction) const { return quantile_of(seconds_, fraction); }
  // The median, or less if every lap waited: then even the fastest may have been late.
  double without_waits() const { return std::min(quantile(0.5), longest_without_wait_); }
  // How many laps were no longer than this, waits and all.
  std::size_t count_within(double seconds) const {
    return std::ranges::count_if(laps_, [&](const Lap& lap) { return lap.seconds <= seconds; });
  }

 private:
  std::vector<Lap> laps_;
  std::vector<double> seconds_;
  double longest_without_wait_ = 0;
};

SpeedVerdict undecided(std::size_t count) {
  return count < kMostSamples ? SpeedVerdict::kNeedMoreSamples : SpeedVerdict::kTooNoisy;
}

SpeedVerdict judge_by_spread(const Timings& baseline, const Timings& answer, double threshold) {
  if (answer.count() < kFewestSamples) return SpeedVerdict::kNeedMoreSamples;
  const bool few = answer.count() < kFewestForQuartiles;
  const double tail = few ? 0 : 0.25;
  const double margin = few ? kClearMargin : 1;
  const double lowest = baseline.quantile(tail) / answer.quantile(1 - tail);
  const double highest = baseline.quantile(1 - tail) / answer.quantile(tail);
  if (lowest >= threshold * margin) return SpeedVerdict::kFastEnough;
  if (highest < threshold / margin) return SpeedVerdict::kTooSlow;
  if (answer.count() < kMostSamples || highest / lowest > kWidestSpread) {
    return undecided(answer.count());
  }
  const double median = baseline.quantile(0.5) / answer.quantile(0.5);
  return median >= threshold ? SpeedVerdict::kFastEnough : SpeedVerdict::kTooSlow;
}

// A runner that shares its core can be late by the same few milliseconds again and again, which no
// spread shows.
bool could_be_due_to_waits(SpeedVerdict verdict, const Timings& baseline, const Timings& answer,
                           double threshold) {
  if (verdict == SpeedVerdict::kFastEnough) {
    // Taking waits off can bring every lap down to a single lucky one, so several must be real.
    return baseline.without_waits() / answer.quantile(0.5) < threshold ||
           answer.count_within(baseline.without_waits() / threshold) < kFewestSamples;
  }
  // Taking waits off the baseline may take too much, and only many laps make up for that.
  const double baseline_seconds =
      answer.count() < kMostSamples ? baseline.quantile(0) : baseline.without_waits();
  return verdict == SpeedVerdict::kTooSlow &&
         baseline_seconds >= threshold * answer.without_waits();
}

}  // namespace

double median(std::vector<double> seconds) { return quantile_of(std::move(seconds), 0.5); }

SpeedRuling judge_speed(const std::vector<Sample>& baseline, const std::vector<Sample>& answer,
                        double threshold) {
  // The baseline's runner holds none of the answer's code, so it is honest for sure.
  const Timings of_baseline(baseline, /*believes_runner=*/true);
  const bool believes_answer = clocks_agree(answer);
  const Timings of_answer(answer, believes_answer);
  const SpeedVerdict verdict = judge_by_spread(of_baseline, of_answer, threshold);

  bool is_in_doubt = could_be_due_to_waits(verdict, of_baseline, of_answer, threshold);
  if (verdict == SpeedVerdict::kFastEnough) {
    // Or a runner could tell the truth once and lie from then on.
    is_in_doubt |= std::ranges::none_of(answer, [&](const Sample& one) {
      return threshold * least_plausible(one) <= of_baseline.without_waits();
    });
  } else if (!believes_answer) {
    // An honest runner on a busy host looks like a lying one. The baseline's shows which this is.
    is_in_doubt |= answer.size() < kMostSamples || judge_was_always_late(baseline);
  }
  return {is_in_doubt ? undecided(answer.size()) : verdict, of_baseline.without_waits(),
          of_answer.quantile(0.5)};
}

}  // namespace warpbook
