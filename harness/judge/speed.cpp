// The fast stage: measured on a card, modelled on the simulator.
#include "judge/attempt.h"
#include "judge/baseline_ahead.h"
#include "judge/bench.h"
#include "judge/events.h"
#include "judge/limit.h"
#include "judge/options.h"
#include "judge/speed_verdict.h"
#include "judge/stages.h"

namespace warpbook {
namespace {

using nlohmann::json;

struct Speed {
  std::string basis;
  double answer_seconds = 0;
  double baseline_seconds = 0;
  std::size_t samples = 1;
  bool fast_enough = false;
  std::optional<double> limit_seconds{};
};

// What limits the launch that takes most of the modelled time, if there is such a launch.
json bottleneck(const json& report) {
  if (!report.is_object()) return nullptr;
  const double whole = report.at("modelled_seconds");
  for (const json& launch : report.at("launches")) {
    if (launch.value("modelled_seconds", 0.0) > whole / 2)
      return launch.value("bottleneck", json());
  }
  return nullptr;
}

void announce(const Speed& speed, const Case& chosen, const Reply& answer) {
  const double speedup = speed.baseline_seconds / speed.answer_seconds;
  json event = {{"event", "speed"},
                {"basis", speed.basis},
                {"speedup", speedup},
                {"threshold", options().threshold},
                {"answer_seconds", speed.answer_seconds},
                {"baseline_seconds", speed.baseline_seconds},
                {"samples", speed.samples}};
  if (speed.basis == "measured") event["device"] = answer.device;
  if (speed.limit_seconds) {
    event.update({{"limit", options().limit}, {"limit_seconds", *speed.limit_seconds}});
  }
  emit(event);
  std::printf("%s speedup %s, threshold %s\n", speed.basis.c_str(), number_text(speedup).c_str(),
              number_text(options().threshold).c_str());
  if (speed.fast_enough) return;
  json facts = {{"speedup", number_text(speedup)},
                {"threshold", number_text(options().threshold)},
                {"basis", speed.basis}};
  if (const json part = bottleneck(answer.report); !part.is_null()) facts["bottleneck"] = part;
  report_finding("fast", chosen.label, make_finding("too-slow", "threshold", facts));
}

void judge_modelled(const Attempt& result, const Case& chosen) {
  Speed speed{.basis = "modelled",
              .answer_seconds = result.answer.report.at("modelled_seconds"),
              .baseline_seconds = result.baseline.report.at("modelled_seconds")};
  speed.fast_enough = speed.baseline_seconds >= options().threshold * speed.answer_seconds;
  if (speed.fast_enough && result.answer.was_cut_short()) {
    throw Fault("one block of this answer is too long to simulate, so its speed needs a card");
  }
  announce(speed, chosen, result.answer);
}

// It is no part of the verdict, so a card with too little memory for it just goes without.
std::optional<double> limit_if_wanted(Runner& card, const Case& chosen, const Attempt& done) try {
  if (options().limit.empty()) return std::nullopt;
  const Timed least = find_limit(card, chosen, done).least;
  if (least.is_disturbed()) return std::nullopt;
  return median(least.seconds());
} catch (const Fault&) {
  return std::nullopt;
}

json lap_of(const Reply& reply) {
  return {{"seconds", reply.lap.seconds},
          {"waited", reply.lap.waited},
          {"judged", reply.judged_seconds}};
}

void judge_measured(const Case& chosen, Plan plan) {
  std::vector<Sample> baseline, answer;
  for (;;) {
    ++plan.repeat;
    const Attempt result = attempt(chosen, plan);
    if (result.failed()) return report(result, chosen, "correct");
    // Only logs keep these: a wrong verdict is too rare to be met again on purpose.
    emit({{"event", "laps"},
          {"baseline", lap_of(result.baseline)},
          {"answer", lap_of(result.answer)}});
    baseline.push_back({result.baseline.lap, result.baseline.judged_seconds});
    answer.push_back({result.answer.lap, result.answer.judged_seconds});
    const auto [verdict, baseline_seconds, answer_seconds] =
        judge_speed(baseline, answer, options().threshold);
    if (verdict == SpeedVerdict::kNeedMoreSamples) continue;
    if (verdict == SpeedVerdict::kTooNoisy) {
      throw Fault("the timings vary too much to decide; is the card or the host busy?");
    }
    Speed speed{.basis = "measured",
                .answer_seconds = answer_seconds,
                .baseline_seconds = baseline_seconds,
                .samples = answer.size(),
                .fast_enough = verdict == SpeedVerdict::kFastEnough};
    if (speed.fast_enough)
      speed.limit_seconds = limit_if_wanted(*plan.baseline.card, chosen, result);
    return announce(speed, chosen, result.answer);
  }
}

void judge(const Case& chosen, std::uint64_t full_run_instructions) {
  if (!(options().threshold > 0)) throw Fault("the manifest has no [speed] threshold");
  release_baseline();  // Before the inputs are made, which can then take its place.
  Runner answer_simulator(Runner::Backend::kSimulator, options().answer);
  Runner baseline_simulator = baseline_runner(/*on_card=*/false);
  // Under --gtest_repeat the card's runners go on, since starting them takes longer than a verdict.
  static Runner baseline_card = baseline_runner(/*on_card=*/true);
  static std::size_t earlier_verdicts = 0;
  Plan plan;
  plan.answer = {&answer_simulator, answer_on_card()};
  plan.baseline = {&baseline_simulator, options().use_card ? &baseline_card : nullptr};
  plan.counters = true;
  plan.timed = true;
  plan.full_run_instructions = full_run_instructions;
  plan.repeat = static_cast<int>(earlier_verdicts++ * (kMostSamples + 1));

  // The model needs only this one run. On a card it is the warm-up.
  const Attempt first = attempt(chosen, plan);
  report(first, chosen, "correct");
  if (first.failed()) return;
  if (first.answer.report.is_object()) {
    judge_modelled(first, chosen);
  } else {
    judge_measured(chosen, plan);
  }
}

}  // namespace

void expect_fast(const Problem& problem, Data data, std::uint64_t full_run_instructions) try {
  if (skip_if_wrong()) return;
  const Case chosen(problem, speed_size(), data);
  if (!options().only_case.empty() && options().only_case != chosen.label) {
    return skip_test("it has no case named " + options().only_case);
  }
  if (options().bench.is_object()) return compare_contenders(chosen, full_run_instructions);
  judge(chosen, full_run_instructions);
} catch (const std::exception& error) {
  report_fault(error.what());
}

}  // namespace warpbook
