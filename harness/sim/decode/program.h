// A kernel and all that it calls, decoded for execution.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <tuple>

#include "sim/alu/alu.h"
#include "sim/decode/kernel_info.h"

namespace warpbook::sim::engine {

using alu::Storage;
using alu::TaintFlow;

struct Register {
  std::uint32_t at = 0;  // Byte offset in a warp's registers.
  Storage storage = Storage::kNarrow;
  std::uint8_t bits = 32;  // How many of them the instruction looks at.
};

// A predicate or a narrow register takes one slot, and a wide register two.
inline constexpr std::uint32_t kSlotBytes = sizeof(Lanes<std::uint32_t>);

constexpr std::uint8_t full_bits(Storage storage) {
  if (storage == Storage::kPredicate) return 1;
  return storage == Storage::kWide ? 64 : 32;
}

constexpr std::uint32_t bytes_of(Storage storage) {
  return storage == Storage::kWide ? 2 * kSlotBytes : kSlotBytes;
}

// Slot 0 points back to the warp, so that every operation can have the signature of the ALU's.
inline constexpr Register kFramePointer{1 * kSlotBytes, Storage::kWide, 64};
inline constexpr Register kCarry{3 * kSlotBytes, Storage::kPredicate, 1};
inline constexpr std::uint32_t kDiscardAt = 4 * kSlotBytes;  // Takes results that nobody wants.
inline constexpr std::uint32_t kFirstFreeRegister = 6 * kSlotBytes;

// One step of the interpreter. An instruction becomes one Op, sometimes several or none.
struct Op {
  // Where the first six registers are. It comes first, so that op_of() can get from it to the Op.
  alu::Operands operands;
  std::uint32_t pc = 0;
  alu::WarpFunction execute = nullptr;  // `body`, or a wrapper that applies the guard to it.
  alu::WarpFunction body = nullptr;
  std::span<Register> registers;  // Destinations, then sources; any number of each.
  int destinations = 0;
  bool guarded = false;
  bool guard_negated = false;
  bool is_copy = false;
  TaintFlow taint_flow = TaintFlow::kByBody;
  Register guard;
  std::int64_t displacement = 0;  // Added to an address.

  // For memory instructions.
  bool fills_register = false;  // One element of the register's own width: no packing is needed.
  MemoryForm memory;
  alu::AtomicFunction global_atomic = nullptr;
  alu::AtomicFunction shared_atomic = nullptr;

  // What a decode function worked out for its own Op, where that does not fit in `operands.mode`.
  std::shared_ptr<const void> plan;

  template <typename Plan>
  const Plan& plan_as() const {
    return *static_cast<const Plan*>(plan.get());
  }
  const Register& source(int index) const { return registers[destinations + index]; }
  std::span<const Register> results() const { return registers.first(destinations); }
  std::span<const Register> sources() const { return registers.subspan(destinations); }
};

// A warp collective's Op has this in `operands.mode`, as a barrier's has its BarrierForm::Action.
enum class Collective : std::uint32_t {
  kSync,
  kShuffleUp,
  kShuffleDown,
  kShuffleButterfly,
  kShuffleIndex,
  kAll,
  kAny,
  kUniform,
  kBallot,
  kMatchAny,
  kMatchAll,
  kElect,
  kAdd,
  kMinSigned,
  kMaxSigned,
  kMinUnsigned,
  kMaxUnsigned,
  kAnd,
  kOr,
  kXor,
};

enum class Terminator : std::uint8_t {
  kFallThrough,
  kBranch,
  kSwitch,
  kBarrier,
  kCollective,
  kWait,
  kCall,
  kReturn,
  kExit,
  kTrap,
};

inline constexpr std::int32_t kReconvergeAtReturn = INT32_MAX;
inline constexpr std::uint32_t kNone = UINT32_MAX;

// Instructions that run from first to last with the same lanes. Only the terminator can make lanes
// wait or diverge. `target` and `reconvergence` count basic blocks from this one.
struct BasicBlock {
  std::uint32_t first_op = 0;
  std::uint32_t op_count = 0;  // The terminator's Op, if there is one, comes after these.
  std::uint32_t first_pc = 0;
  std::uint32_t length = 0;  // In PTX instructions, some of which need no Op.
  Terminator terminator = Terminator::kFallThrough;

  bool only_exits = false;  // It is a single unguarded exit.
  std::int32_t target = 0;
  std::int32_t reconvergence = kReconvergeAtReturn;  // Of lanes that diverge here.
  std::uint32_t function = 0;
  std::uint32_t detail = 0;    // Index into the function's `tables`, `calls` or `waits`.
  std::uint32_t loop = kNone;  // At the head of a loop, an index into the function's `loop_state`.
};

struct Slice {
  std::uint32_t offset = 0;  // Among a frame's parameters, or its local variables.
  std::uint32_t size = 0;
};

enum class Callee { kDirect, kIndirect, kPrintf, kAssertFail, kMalloc, kFree };

struct CallSite {
  Callee callee = Callee::kDirect;
  const ptx::Function* function = nullptr;
  std::vector<Slice> arguments;
  std::vector<Slice> results;
};

struct Warp;
struct Deadlock;

// Of a Terminator::kWait. execute/waits.cpp runs it.
struct WaitForm {
  bool (*is_ready)(Warp& warp, const Op& op, LaneMask lanes);  // Asked again and again.
  void (*finish)(Warp& warp, const Op& op, LaneMask lanes);    // Called once, as the lanes go on.
  bool may_fail = false;  // `finish` may be called although they are not ready.
  // Why they never will be. Null if some other wait must be to blame.
  Deadlock (*explain)(Warp& warp, const Op& op, LaneMask lanes) = nullptr;
};

struct DecodedFunction {
  const ptx::Function* source = nullptr;
  std::uint32_t local_bytes = 0;
  std::uint32_t parameter_bytes = 0;  // Its own, and those of the calls that it makes.
  std::vector<Slice> local_arrays;    // See local_arrays.h.
  std::vector<Slice> parameters;
  std::vector<Slice> results;
  std::vector<CallSite> calls;
  std::vector<WaitForm> waits;
  std::vector<std::vector<std::int32_t>> tables;  // The targets of each switch.
  std::vector<std::vector<Register>> loop_state;  // What one iteration hands to the next.
  std::vector<Register> lasting;                  // Registers that outlive a basic block.
  std::vector<Register> maybe_unset;              // Some path reads these before writing them.
  bool reentrant = false;                         // It may call itself, directly or not.

  std::uint32_t parameters_at() const { return (local_bytes + 15) / 16 * 16; }
  std::uint32_t frame_bytes() const { return parameters_at() + (parameter_bytes + 15) / 16 * 16; }
};

// PTX's special registers. The workspace is that of a cooperative launch.
enum class Special : std::uint8_t {
  kThread,
  kBlockSize,
  kBlock,
  kGridSize,
  kLane,
  kWarp,
  kSm,
  kSmCount,
  kWarpsPerSm,
  kLanesBelow,
  kLanesUpTo,
  kLanesAbove,
  kLanesFrom,
  kOwnLane,
  kDynamicSharedBytes,
  kSharedBytes,
  kWorkspaceHigh,
  kWorkspaceLow,
  kClusterSize,
  kClusterCount,
  kBlocksPerCluster,
  kIsExplicitCluster,
  // These differ from block to block.
  kCluster,
  kBlockInCluster,
  kRankInCluster,
};

// A register that holds one value for the life of a thread.
struct Invariant {
  // kDynamicShared is an address that lacks Program::dynamic_shared_offset, which is known last.
  enum class Kind : std::uint8_t { kConstant, kParameter, kSpecial, kDynamicShared };
  Kind kind = Kind::kConstant;
  Storage storage = Storage::kNarrow;
  std::uint64_t value = 0;  // The constant, the parameter's offset, or the Special.
  int width = 0;            // The parameter's bytes, negative if it is signed; the Special's axis.

  bool operator<(const Invariant& other) const {
    return std::tie(kind, storage, value, width) <
           std::tie(other.kind, other.storage, other.value, other.width);
  }
};

// A __shared__ variable. address.h says what a cell is.
struct SharedCell {
  std::string name;
  std::uint32_t address = 0;  // As the program sees it. Its low 21 bits are `offset`.
  std::uint32_t offset = 0;   // In the block's shared memory.
  std::uint32_t size = 0;
  bool is_dynamic = false;
};

struct Program {
  KernelInfo info;
  std::uint32_t parameter_bytes = 0;
  std::vector<Op> ops;
  std::vector<std::vector<Register>> register_lists;  // What Op::registers points to.
  std::vector<BasicBlock> basic_blocks;               // The kernel starts at the first.
  std::vector<DecodedFunction> functions;
  std::vector<InstructionInfo> instructions;  // By pc.
  std::vector<Variation> values;              // By ValueId; see LaunchInfo.
  std::deque<DeviceSite> inlined_sites;
  // The first basic block of each function whose callers all share one copy of it.
  std::map<const ptx::Function*, std::uint32_t> shared_entries;
  std::map<Invariant, std::uint32_t> invariants;  // With their Register::at.
  // Those among them that differ from one thread block to the next.
  std::vector<std::pair<Invariant, std::uint32_t>> block_invariants;
  std::vector<SharedCell> shared;
  std::vector<std::pair<std::string, ValueId>> extern_arrays;  // Every name of the dynamic cell.
  std::uint32_t register_bytes = kFirstFreeRegister;
  std::uint32_t dynamic_shared_alignment = 16;
  std::uint32_t dynamic_shared_offset = 0;
  bool uses_stack = false;
  bool uses_workspace = false;
};

}  // namespace warpbook::sim::engine
