// Passes what the judge finds to the grader, as events, and to GoogleTest, as failures.
#pragma once

#include "protocol/events.h"

namespace warpbook {

void emit_line(const std::string& line);
void emit(const records::Record auto& event) { emit_line(records::encoded(event)); }

inline bool is_leak(const records::Finding& finding) {
  return kind_of(finding.type) == FindingKind::kLeak;
}

// After such a finding the answer is not run again.
inline bool ends_checks(const records::Finding& finding) {
  using enum FindingKind;
  const FindingKind kind = kind_of(finding.type);
  return kind == kHang || kind == kCrash || kind == kMissingFunction;
}

// Fails the running test. The same problem at the same place is emitted only once.
void report_finding(const std::string& stage, const std::string& case_label,
                    const records::Finding& finding);
void report_note(const std::string& stage, const std::string& case_label,
                 const records::Finding& note);
// Fails the running test too, but the grader then gives no verdict.
void report_fault(const records::Fault& fault);
void skip_test(const std::string& reason);

// "safe" while a test named Safe.* runs, and so on.
std::string running_stage();

// What the findings so far rule out.
bool answer_cannot_run();  // It hangs, crashes or lacks its function.
bool answer_is_unsafe();   // It must be kept off the GPU.
bool answer_is_wrong();    // Its technique and speed are of no interest.

// Emits an event as each test starts and ends.
void listen_to_tests();

}  // namespace warpbook
