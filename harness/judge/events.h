// What the judge tells the grader, as JSON lines, and GoogleTest, as failures.
#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace warpbook {

// Our own failure, which says nothing about the answer.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void emit(const nlohmann::json& event);

nlohmann::json make_finding(const std::string& kind, const std::string& problem,
                            const nlohmann::json& facts,
                            const nlohmann::json& sites = nlohmann::json::array());

inline bool is_leak(const nlohmann::json& finding) { return finding.value("kind", "") == "leak"; }

// Fails the running test. The same problem at the same place is told only once.
void report_finding(const std::string& stage, const std::string& case_label,
                    const nlohmann::json& finding);
void report_note(const std::string& stage, const std::string& case_label,
                 const nlohmann::json& note);
void report_fault(const std::string& reason);
void skip_test(const std::string& reason);

// "safe" while a test named Safe.* runs, and so on.
std::string running_stage();

// What the findings so far rule out.
bool answer_cannot_run();  // It hangs, crashes or lacks its function.
bool answer_is_unsafe();   // It must be kept off the card.
bool answer_is_wrong();    // Its technique and speed are of no interest.

// Emits an event as each test starts and ends.
void listen_to_tests();

}  // namespace warpbook
