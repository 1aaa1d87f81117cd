// What can be told from a kernel's instructions about the machine code that ptxas makes of them.
#pragma once

#include "sim/core/observer.h"

namespace warpbook::sim::model {

enum class AtomicForm {
  kPlain,
  kMerged,     // A whole warp's operations become one.
  kIncrement,  // Adds 1; in shared memory, lanes on one word share a pass.
  kRetryLoop,  // In shared memory it becomes a compare-and-swap loop.
  kCompareAndSwap,
  kRelease,  // An exchange whose result nobody reads: how a lock is given back.
};

inline bool issues_work(const InstructionInfo& info) {
  return info.async && info.async->action == AsyncForm::Action::kIssue;
}
inline bool is_bulk_copy(const InstructionInfo& info) {
  return issues_work(info) && !info.memory && !info.product;
}

// An instruction, with what follows from the code around it.
struct Step {
  explicit Step(const InstructionInfo& info)
      : info(info), issues(info.cost.issues), results(info.writes) {}

  const InstructionInfo& info;
  double issues;                     // Fewer than its own cost, in a loop that ptxas unrolls.
  std::span<const ValueId> results;  // What it writes, less an atomic's unused result.
  AtomicForm atomic = AtomicForm::kPlain;
  bool fixed_address = false;  // Known before the launch.
  int base_alignment = 1;      // In bytes, as far as it can be proved.
};

struct Code {
  explicit Code(const LaunchInfo& launch);

  std::vector<Step> steps;  // By pc.
  std::size_t value_count;
  bool may_lock = false;      // It has the fence or the release that a lock needs.
  bool is_pipelined = false;  // It has tensor-core or asynchronous work.
};

}  // namespace warpbook::sim::model
