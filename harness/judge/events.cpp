#include "judge/events.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <mutex>
#include <set>

#include "judge/options.h"

namespace warpbook {
namespace {

struct History {
  std::set<std::string> emitted;
  std::string skip_reason;
  bool cannot_run = false;
  bool unsafe = false;
  bool wrong = false;
};

History& history() {
  static History stored;
  return stored;
}

// Only the first site counts: optimised and unoptimised code may differ in the others.
std::string place_of(const records::Finding& finding) {
  std::string place = full_name(finding.type);
  if (finding.facts.has(fact::kClaim)) place += finding.facts.get(fact::kClaim);
  if (finding.sites.empty()) return place;
  const records::Site& site = finding.sites.front();
  if (!site.lines.empty()) return place + std::to_string(site.lines.back().line);
  for (const records::Frame& frame : site.frames)
    place += frame.module + std::to_string(frame.offset);
  return place;
}

// For plain ctest. The grader words findings properly.
std::string outline(const std::string& case_label, const records::Finding& finding) {
  const FindingSpec& spec = spec_of(finding.type);
  std::string text = std::string(spec.kind_name) + " (" + std::string(spec.problem_name) +
                     ") with " + case_label + ", seed " + std::to_string(options().seed);
  for (const records::Site& site : finding.sites) {
    for (const sim::SourceLine& at : site.lines) {
      text += "\n  " + site.role + " at " + at.file + ":" + std::to_string(at.line);
    }
  }
  for (const auto& [name, value] : finding.facts.values()) {
    const auto* number = std::get_if<std::int64_t>(&value);
    text +=
        "\n  " + name + ": " + (number ? std::to_string(*number) : std::get<std::string>(value));
  }
  return text;
}

bool is_new(const std::string& key) { return history().emitted.insert(key).second; }

class EventListener : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& test) override {
    history().skip_reason.clear();
    is_left_ = options().leave_fast_stage && running_stage() == "fast" &&
               !testing::UnitTest::GetInstance()->Failed();
    if (is_left_) GTEST_SKIP() << "another judge runs this stage";
    emit(records::CheckEvent{full_name_of(test), records::CheckState::kStarted});
  }

  // GoogleTest turns an exception that leaves a check into a failure without a file. That is the
  // check's fault or ours, and must not pass for the answer's failure of this stage.
  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (part.fatally_failed() && part.file_name() == nullptr) {
      emit(records::FaultEvent{{records::Cause::kInternal, part.message()}});
    }
    if (options().interactive && part.failed()) std::fprintf(stderr, "%s\n", part.message());
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (is_left_) return;
    using enum records::CheckState;
    const testing::TestResult& result = *test.result();
    const records::CheckState state = result.Skipped()  ? kSkipped
                                      : result.Failed() ? kFailed
                                                        : kPassed;
    emit(records::CheckEvent{full_name_of(test), state, history().skip_reason});
  }

  static std::string full_name_of(const testing::TestInfo& test) {
    return std::string(test.test_suite_name()) + "." + test.name();
  }

  bool is_left_ = false;
};

}  // namespace

void emit_line(const std::string& line) {
  if (options().events.empty()) return;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  // "e" closes the file in runners, which must not be able to write events.
  static std::FILE* const file = std::fopen(options().events.c_str(), "we");
  if (file == nullptr || std::fputs((line + "\n").c_str(), file) < 0 || std::fflush(file) != 0) {
    throw InternalError("could not write " + options().events);
  }
}

void report_finding(const std::string& stage, const std::string& case_label,
                    const records::Finding& finding) {
  using enum FindingKind;
  const FindingKind kind = kind_of(finding.type);
  History& past = history();
  past.cannot_run |= ends_checks(finding);
  past.unsafe |= stage == "safe" && kind != kLeak;
  past.wrong |= stage == "correct" || past.unsafe;
  if (is_new(place_of(finding))) emit(records::FindingEvent{stage, case_label, false, finding});
  ADD_FAILURE() << outline(case_label, finding);
}

void report_note(const std::string& stage, const std::string& case_label,
                 const records::Finding& note) {
  if (is_new(place_of(note) + " note")) emit(records::FindingEvent{stage, case_label, true, note});
}

void report_fault(const records::Fault& fault) {
  if (is_new(fault.reason)) emit(records::FaultEvent{fault});
  ADD_FAILURE() << "warpbook could not check this answer: " << fault.reason;
}

void skip_test(const std::string& reason) {
  history().skip_reason = reason;
  GTEST_SKIP() << reason;
}

std::string running_stage() {
  std::string stage = testing::UnitTest::GetInstance()->current_test_suite()->name();
  stage[0] = static_cast<char>(std::tolower(stage[0]));
  return stage;
}

bool answer_cannot_run() { return history().cannot_run; }
bool answer_is_unsafe() { return history().unsafe; }
bool answer_is_wrong() { return history().wrong; }

void listen_to_tests() {
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  // GoogleTest's counts of passed and skipped tests say nothing about a single case.
  if (options().interactive) delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new EventListener);
}

}  // namespace warpbook
