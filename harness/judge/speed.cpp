// The fast stage: measured on a GPU, modelled on the simulator.
#include "judge/attempt.h"
#include "judge/baseline_times.h"
#include "judge/bench.h"
#include "judge/events.h"
#include "judge/limit.h"
#include "judge/only_case.h"
#include "judge/options.h"
#include "judge/speed_verdict.h"
#include "judge/stages.h"
#include "judge/statistics.h"

namespace warpbook {
namespace {

// What limits the launch that takes most of the modelled time, if there is such a launch.
std::optional<std::string> bottleneck(const records::Report& report) {
  for (const records::Launch& launch : report.launches) {
    if (launch.modelled_seconds > report.modelled_seconds / 2) return launch.bottleneck;
  }
  return std::nullopt;
}

void announce(records::SpeedEvent speed, bool fast_enough, const Case& chosen,
              const Reply& answer) {
  speed.speedup = speed.baseline_seconds / speed.answer_seconds;
  speed.threshold = options().threshold;
  emit(speed);
  const std::string basis = records::name_of(speed.basis);
  const std::string speedup = number_text(speed.speedup), threshold = number_text(speed.threshold);
  std::printf("%s speedup %s, threshold %s\n", basis.c_str(), speedup.c_str(), threshold.c_str());
  if (fast_enough) return;
  Facts facts = {{fact::kSpeedup, speedup}, {fact::kThreshold, threshold}, {fact::kBasis, basis}};
  if (const auto part = answer.report ? bottleneck(*answer.report) : std::nullopt) {
    facts.set(fact::kBottleneck, *part);
  }
  report_finding("fast", chosen.label, {FindingType::kTooSlowThreshold, facts});
}

double modelled_speedup(const Attempt& result) {
  return result.baseline.report->modelled_seconds / result.answer.report->modelled_seconds;
}

bool is_fast_in_the_model(const Attempt& result) {
  return result.baseline.report->modelled_seconds >=
         options().threshold * result.answer.report->modelled_seconds;
}

// A sample that is in doubt is not trusted with a pass.
Attempt with_result_checked(Attempt first, const Case& chosen, const Plan& plan) {
  if (first.failed()) return without_findings_of_sampling(chosen, plan, std::move(first));
  if (!first.answer.sampled()) return first;
  const records::Report& report = *first.answer.report;
  const auto mistake = certain_mistake(first.sample, report);
  if (mistake || (is_fast_in_the_model(first) && is_in_doubt(first.sample, report))) {
    if (auto full = attempt_in_full(chosen, plan, first)) return *std::move(full);
  }
  if (mistake) first.findings.push_back(*mistake);
  return first;
}

void judge_modelled(const Attempt& result, const Case& chosen) {
  const records::SpeedEvent speed{.basis = records::Basis::kModelled,
                                  .answer_seconds = result.answer.report->modelled_seconds,
                                  .baseline_seconds = result.baseline.report->modelled_seconds,
                                  .host_work_seconds = result.answer.report->host_work_seconds};
  const bool fast_enough = is_fast_in_the_model(result);
  if (fast_enough && result.answer.was_cut_short()) {
    return report_fault(
        {records::Cause::kUnsupported,
         "one block of this answer is too long to simulate, so its speed needs a GPU"});
  }
  announce(speed, fast_enough, chosen, result.answer);
}

// The limit is no part of the verdict, so a GPU with too little memory to time it goes without.
std::optional<double> limit_if_wanted(Runner& gpu, const Case& chosen, const Attempt& done) try {
  if (!options().limit) return std::nullopt;
  const Timed least = find_limit(*options().limit, gpu, chosen, done).least;
  if (least.is_disturbed()) return std::nullopt;
  return median(least.seconds());
} catch (const InternalError&) {
  return std::nullopt;
}

void judge_measured(const Case& chosen, Plan plan) {
  JudgedSamples baseline, answer;
  for (;;) {
    ++plan.repeat;
    const Attempt result = attempt(chosen, plan);
    if (result.failed()) return report(result, chosen, "correct");
    baseline.push_back({result.baseline.sample, result.baseline.judged_seconds});
    answer.push_back({result.answer.sample, result.answer.judged_seconds});
    emit(records::SamplesEvent{baseline.back(), answer.back()});
    const auto [verdict, baseline_seconds, answer_seconds] =
        judge_speed(baseline, answer, options().threshold);
    if (verdict == SpeedVerdict::kNeedMoreSamples) continue;
    if (verdict == SpeedVerdict::kTooNoisy) {
      throw InternalError("the timings vary too much to decide; is the GPU or the host busy?");
    }
    records::SpeedEvent speed{.basis = records::Basis::kMeasured,
                              .answer_seconds = answer_seconds,
                              .baseline_seconds = baseline_seconds,
                              .samples = answer.size(),
                              .device = result.answer.device};
    const bool fast_enough = verdict == SpeedVerdict::kFastEnough;
    if (fast_enough) speed.limit_seconds = limit_if_wanted(*plan.baseline.gpu, chosen, result);
    if (speed.limit_seconds) speed.limit = options().limit;
    return announce(speed, fast_enough, chosen, result.answer);
  }
}

void judge(const Case& chosen, std::uint64_t full_run_instructions) {
  if (!(options().threshold > 0)) throw InternalError("the manifest has no [speed] threshold");
  Runner answer_simulator(Runner::Backend::kSimulator, options().answer);
  Runner baseline_simulator = baseline_runner(/*on_gpu=*/false);
  // Under --gtest_repeat the GPU's runners go on, since starting them takes longer than a verdict.
  static Runner baseline_gpu = baseline_runner(/*on_gpu=*/true);
  static std::size_t earlier_verdicts = 0;
  Plan plan;
  plan.answer = {&answer_simulator, answer_on_gpu()};
  plan.baseline = {&baseline_simulator, options().use_gpu ? &baseline_gpu : nullptr};
  plan.recalls_baseline = !options().keep_reports;
  plan.counters = true;
  plan.timed = true;
  plan.full_run_instructions = full_run_instructions;
  plan.checks_sample = true;
  plan.repeat = static_cast<int>(earlier_verdicts++ * (kMostSamples + 1));

  // The model needs only this one run. On a GPU it is the warm-up.
  Attempt first = with_result_checked(attempt(chosen, plan), chosen, plan);
  if (first.baseline_is_recalled && !first.failed() && is_close_call(modelled_speedup(first))) {
    answer_simulator.stop();  // What the first call set up must not make this one faster.
    plan.recalls_baseline = false;
    first = with_result_checked(attempt(chosen, plan), chosen, plan);
  }
  report(first, chosen, "correct");
  if (first.failed()) return;
  if (first.answer.report) {
    judge_modelled(first, chosen);
  } else {
    judge_measured(chosen, plan);
  }
}

}  // namespace

void expect_fast(const Problem& problem, Data data, std::uint64_t full_run_instructions) try {
  if (skip_if_wrong()) return;
  const Case chosen(problem, speed_size(), data);
  const bool in_a_debugger = options().interactive && !options().wrap_gpu.empty();
  if (in_a_debugger) return expect_correct({chosen});
  if (!admit_case(chosen)) return skip_test("it has no case named " + options().only_case);
  if (options().bench) return compare_contenders(chosen, full_run_instructions);
  judge(chosen, full_run_instructions);
} catch (const std::exception& error) {
  report_fault(records::fault_of(error));
}

}  // namespace warpbook
