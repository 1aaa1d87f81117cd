// The safe, correct and technique stages.
#include "judge/stages.h"

#include <atomic>
#include <functional>
#include <thread>

#include "judge/attempt.h"
#include "judge/events.h"
#include "judge/only_case.h"
#include "judge/options.h"

namespace warpbook {
namespace {

constexpr std::size_t kLargestUnoptimisedCase = 5000;
constexpr std::size_t kMostQueues = 4;
// Starting a runner takes longer than a smaller case does, above all in confinement.
constexpr std::size_t kSmallestCaseWorthAQueue = 20'000;

bool only_leaks(const Attempt& result) {
  return !result.fault && std::all_of(result.findings.begin(), result.findings.end(), is_leak);
}

// Scratch memory that is allocated once and kept for later calls is no leak: a leak recurs.
Attempt attempt_confirming_leaks(const Case& chosen, Plan plan) {
  Attempt first = attempt(chosen, plan);
  if (!first.failed() || !only_leaks(first)) return first;
  ++plan.repeat;
  return attempt(chosen, plan);
}

std::size_t queues_for(const Cases& all) {
  const std::size_t large = std::count_if(all.begin(), all.end(), [](const Case& each) {
    return each.size.count() >= kSmallestCaseWorthAQueue;
  });
  // Each queue gets at least two cases.
  return std::clamp(std::min(large, all.size() / 2), std::size_t{1}, kMostQueues);
}

// Cases are dealt into queues, and each queue has one runner, so that state which an answer
// keeps between calls shows. That ignores --jobs, which therefore never changes a verdict.
// Nothing is learnt from the cases after the first that fails.
std::vector<Attempt> attempt_all(const Cases& all, const Plan& plan,
                                 const std::vector<std::string>& debug_ptx) {
  const std::size_t queues = plan.answer.gpu != nullptr ? 1 : queues_for(all);
  std::vector<Attempt> results(all.size());
  std::atomic<std::size_t> next_queue = 0;
  std::atomic<std::size_t> needed = all.size();
  const auto work = [&] {
    for (std::size_t queue = next_queue++; queue < queues; queue = next_queue++) {
      Runner simulator(Runner::Backend::kSimulator, options().answer, debug_ptx);
      Plan own = plan;
      own.answer.simulator = &simulator;
      for (std::size_t i = queue; i < needed; i += queues) {
        results[i] = attempt_confirming_leaks(all[i], own);
        if (only_leaks(results[i])) continue;
        for (std::size_t old = needed; i + 1 < old && !needed.compare_exchange_weak(old, i + 1);) {
        }
      }
    }
  };
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(options().jobs, queues)) {
    helpers.emplace_back(work);
  }
  work();
  for (std::thread& helper : helpers) helper.join();
  results.resize(needed);
  return results;
}

// Returns whether it is worth going on.
bool run_cases(const Cases& all, const Plan& plan, const std::vector<std::string>& debug_ptx = {}) {
  std::vector<Attempt> results = attempt_all(all, plan, debug_ptx);
  // An answer that does nothing can land inside a wide tolerance. Smaller cases show what it is.
  if (std::any_of(results.begin(), results.end(), std::mem_fn(&Attempt::wrong_result))) {
    std::erase_if(results.back().findings, [](const records::Finding& finding) {
      return kind_of(finding.type) == FindingKind::kHostCompute;
    });
  }
  for (std::size_t i = 0; i < results.size(); ++i) report(results[i], all[i], running_stage());
  return std::all_of(results.begin(), results.end(), only_leaks);
}

// The cases to run now, smallest first. With none, the test has been skipped or has failed.
Cases select(Cases all) {
  if (all.empty()) {
    report_fault(
        {records::Cause::kInternal, "a check has no cases; does the manifest list its sizes?"});
    return {};
  }
  if (answer_cannot_run()) {
    skip_test("the answer does not run to its end");
    return {};
  }
  std::erase_if(all, std::not_fn(admit_case));
  if (all.empty()) skip_test("it has no case named " + options().only_case);
  std::stable_sort(all.begin(), all.end(),
                   [](const Case& a, const Case& b) { return a.size.count() < b.size.count(); });
  return all;
}

// Goes on past a wrong case, and reports no finding. Counters tell work that was done on the host.
std::size_t count_right(const Cases& all) {
  Runner simulator(Runner::Backend::kSimulator, options().answer);
  Plan plan;
  plan.answer.simulator = &simulator;
  plan.answer.gpu = options().answer.empty() ? answer_on_gpu() : nullptr;
  plan.counters = true;
  std::size_t right = 0;
  for (const Case& each : all) {
    const Attempt result = attempt(each, plan);
    if (result.fault) report_fault(*result.fault);
    if (result.fault || std::any_of(result.findings.begin(), result.findings.end(), ends_checks)) {
      break;
    }
    if (only_leaks(result)) ++right;
  }
  return right;
}

Evidence gather_evidence(const Case& chosen, Plan plan) {
  if (options().interactive) {
    expect_correct({chosen});
    return {chosen.label, nullptr};
  }
  // The correct stage goes on after a finding, and is no less complete without this look.
  if (running_stage() == "correct" && answer_is_wrong()) return {chosen.label, nullptr};
  if (skip_if_wrong() || select({chosen}).empty()) return {chosen.label, nullptr};
  // Beside a GPU, an exercise with libraries may have no answer for the simulator.
  if (running_stage() == "correct" && options().answer.empty()) return {chosen.label, nullptr};
  Runner simulator(Runner::Backend::kSimulator, options().answer);
  plan.answer.simulator = &simulator;
  plan.counters = true;
  Attempt result = without_findings_of_sampling(chosen, plan, attempt(chosen, plan));
  std::erase_if(result.findings, is_leak);  // The safe stage has dealt with those.
  // A mistake that only this case shows still makes the answer wrong.
  report(result, chosen, "correct");
  if (result.failed()) return {chosen.label, nullptr};
  return {chosen.label, result.answer.report};
}

}  // namespace

Runner* answer_on_gpu() {
  static Runner gpu(Runner::Backend::kGpu, options().gpu_answer);
  // A kernel that hangs or writes wildly can take a desktop down with it.
  return options().use_gpu && !answer_is_unsafe() && !answer_cannot_run() ? &gpu : nullptr;
}

bool skip_if_wrong() {
  if (!answer_is_wrong() && !answer_cannot_run()) return false;
  skip_test("the answer is not yet correct and safe");
  return true;
}

void expect_safe(const Cases& cases) {
  if (options().interactive) return expect_correct(cases);
  Cases chosen = select(cases);
  Plan plan;
  plan.checkers = true;
  plan.counters = true;
  plan.judges_results = false;
  if (!run_cases(chosen, plan) || options().debug_ptx.empty()) return;
  std::erase_if(chosen,
                [](const Case& each) { return each.size.count() > kLargestUnoptimisedCase; });
  plan.counters = false;
  run_cases(chosen, plan, options().debug_ptx);
}

void expect_correct(const Cases& cases) {
  Plan plan;
  plan.answer.gpu = answer_on_gpu();
  const Cases chosen = select(cases);
  run_cases(chosen, plan);
  if (options().count_cases && running_stage() == "correct") {
    const bool any_doubt = answer_is_wrong() || answer_cannot_run();
    emit(records::CasesEvent{any_doubt ? count_right(chosen) : chosen.size(), cases.size()});
  }
}

Evidence observe(const Case& chosen) {
  Plan plan;
  plan.checkers = true;
  return gather_evidence(chosen, plan);
}

Evidence observe_counters(const Case& chosen) {
  Plan plan;
  plan.full_run_instructions = kQuickRunInstructions;
  return gather_evidence(chosen, plan);
}

}  // namespace warpbook
