// What can be told from a kernel's PTX about the machine code that ptxas makes of it.
#pragma once

#include "sim/core/observer.h"

namespace warpbook::sim::model {

enum class Role {
  kArithmetic,
  kLoad,
  kStore,
  kAtomic,
  kTexture,
  kBranch,
  kBarrier,
  kFence,
  kShuffle,
  kOther,
};

enum class AtomicForm {
  kPlain,
  kMerged,     // A whole warp's operations become one.
  kIncrement,  // Adds 1; in shared memory, lanes on one word share a pass.
  kRetryLoop,  // In shared memory it becomes a compare-and-swap loop.
  kCompareAndSwap,
  kRelease,  // An exchange whose result nobody reads: how a lock is given back.
};

struct Step {
  Role role = Role::kOther;
  alu::Unit unit = alu::Unit::kMove;
  double issues = 1;  // Machine instructions; 0 if it folds into another.
  AtomicForm atomic = AtomicForm::kPlain;
  bool float_atomic = false;
  bool starts_block = false;
  bool read_only = false;      // A load that may move above stores.
  bool fixed_address = false;  // Known before the launch.
  int address_base = -1;       // Register numbers, as in `reads` and `writes`.
  int base_alignment = 1;      // In bytes, as far as it can be proved.
  std::int64_t address_offset = 0;
  std::vector<int> reads;
  std::vector<int> writes;
};

struct Code {
  explicit Code(std::span<const InstructionInfo> instructions);

  std::vector<Step> steps;  // By pc.
  int registers = 0;
  bool may_lock = false;  // It has the fence or the release that a lock needs.
};

}  // namespace warpbook::sim::model
