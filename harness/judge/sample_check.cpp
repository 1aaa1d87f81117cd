#include "judge/sample_check.h"

#include <algorithm>

#include "judge/work_done.h"
#include "warpbook/evidence.h"

namespace warpbook {
namespace {

// Blocks at a ragged edge write less than the others.
constexpr double kUsualShare = 0.9;
// Scaled counts are rounded. Any greater shortfall may be a block that the grid lacks.
constexpr double kRoundedBytes = 2;
// These leave room for very uneven blocks, and for Strassen's method.
constexpr double kLeastShareOfStores = 0.25;
constexpr double kLeastShareOfMultiplyAdds = 0.5;

double bytes_copied_to(const std::string& output, const records::Report& report) {
  double bytes = 0;
  for (const records::Work& work : report.timeline) {
    if (work.destination == output) bytes += static_cast<double>(work.bytes);
  }
  return bytes;
}

double thinnest_sample(const records::Report& report) {
  double share = 1;
  for (const records::Launch& launch : report.launches) {
    const double blocks = counter_of(launch, "blocks");
    if (blocks > 0) share = std::min(share, counter_of(launch, "blocks_run") / blocks);
  }
  return share;
}

// Not a wrong claim or a wrong reported number, which may rest on elements that nothing wrote.
bool has_wrong_element(const SampleCheck& check) {
  return check.mismatch && check.mismatch->type == FindingType::kWrongResultValues &&
         check.outputs.contains(check.mismatch->facts.get(fact::kBuffer));
}

bool was_cut_short(const records::Launch& launch) {
  return launch.lower_bound || counter_of(launch, "blocks_forecast") != 0;
}

// With one kernel whose blocks do not cooperate, what a block wrote is its part of the result,
// unless the sample skipped some of its matrix products.
bool stores_are_final(const records::Report& report) {
  if (report.timeline.size() != 1 || report.launches.size() != 1) return false;
  const records::Launch& launch = report.launches.front();
  return !was_cut_short(launch) && counter_of(launch, "tensor_instructions") == 0 &&
         counter_of(launch, "global_atomics") == 0 && counter_of(launch, "fences") == 0;
}

records::Finding impossible_time(const std::string& work, double needed, double done) {
  return {FindingType::kWrongResultClaim,
          {{fact::kClaim,
            "The time covers all the work, which takes " + number_text(needed) + " " + work + "."},
           {fact::kSeen, "at most " + number_text(done) + ", going by a sample of the blocks"}}};
}

}  // namespace

bool is_in_doubt(const SampleCheck& check, const records::Report& report) {
  if (check.mismatch) return true;
  double all_bytes = 0;
  for (const auto& [name, output] : check.outputs) {
    const double copied = bytes_copied_to(name, report);
    if (copied > 0 && copied < output.bytes) return true;
    if (output.compared_share < kUsualShare * thinnest_sample(report)) return true;
    all_bytes += output.bytes;
  }
  return work_of(report.launches).written_bytes + kRoundedBytes < all_bytes;
}

std::optional<records::Finding> certain_mistake(const SampleCheck& check,
                                                const records::Report& report) {
  if (has_wrong_element(check) && stores_are_final(report)) return check.mismatch;
  if (std::ranges::any_of(report.launches, &records::Launch::lower_bound)) return std::nullopt;
  const WorkDone done = work_of(report.launches);
  if (done.most_multiply_adds < kLeastShareOfMultiplyAdds * check.needed_multiply_adds) {
    return impossible_time("multiply-adds", check.needed_multiply_adds, done.most_multiply_adds);
  }
  // A block may have been cut short before its first store.
  if (std::ranges::any_of(report.launches, was_cut_short)) return std::nullopt;
  double needed = 0, stored = done.written_bytes;
  for (const auto& [name, output] : check.outputs) {
    if (output.was_poison) needed += output.bytes;
    stored += bytes_copied_to(name, report);
  }
  if (stored >= kLeastShareOfStores * needed) return std::nullopt;
  return impossible_time("bytes of stores", needed, stored);
}

}  // namespace warpbook
