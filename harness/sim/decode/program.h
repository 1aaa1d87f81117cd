// A kernel and all that it calls, decoded for execution.
#pragma once

#include <deque>
#include <tuple>

#include "sim/execute/launch.h"

namespace warpbook::sim::engine {

using alu::Storage;

struct Register {
  std::uint32_t at = 0;  // Byte offset in a warp's registers.
  Storage storage = Storage::kNarrow;
  std::uint8_t bits = 32;  // How many of them the instruction looks at.
};

// A predicate or a narrow register takes one slot, and a wide register two.
inline constexpr std::uint32_t kSlotBytes = sizeof(Lanes<std::uint32_t>);

constexpr std::uint32_t bytes_of(Storage storage) {
  return storage == Storage::kWide ? 2 * kSlotBytes : kSlotBytes;
}

// Slot 0 points back to the warp, so that every operation can have the signature of the ALU's.
inline constexpr Register kFramePointer{1 * kSlotBytes, Storage::kWide, 64};
inline constexpr Register kCarry{3 * kSlotBytes, Storage::kPredicate, 1};
inline constexpr std::uint32_t kDiscardAt = 4 * kSlotBytes;
inline constexpr std::uint32_t kFirstFreeRegister = 6 * kSlotBytes;

// How undefined bits pass through an operation.
enum class TaintFlow : std::uint8_t {
  kCopy,    // Bits are moved or masked, which is no use of them.
  kMix,     // Each result bit is computed from the bits in its place.
  kCarry,   // ... and from those below.
  kOpaque,  // Any undefined bit spoils the whole result.
  kByBody,  // The operation sees to it.
};

enum class Addressing : std::uint8_t { kGeneric, kShared };

struct MemoryForm {
  Addressing addressing = Addressing::kGeneric;
  Ordering ordering = Ordering::kPlain;
  Scope scope = Scope::kDevice;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 1;
  bool is_signed = false;
  bool fills_register = false;  // One element of the register's own width: no packing is needed.
  bool is_parameter = false;    // A card passes these in registers, so observers do not see them.
  alu::AtomicFunction global_atomic = nullptr;
  alu::AtomicFunction shared_atomic = nullptr;
};

struct Op {
  alu::Operands operands;  // First, so that a function can get from its operands to the Op.
  std::uint32_t pc = 0;
  alu::WarpFunction execute = nullptr;  // `body`, or a wrapper that applies the guard to it.
  alu::WarpFunction body = nullptr;
  std::int64_t displacement = 0;
  std::array<Register, 8> registers{};  // Destinations, then sources.
  std::uint8_t destinations = 0;
  std::uint8_t count = 0;
  bool guarded = false;
  bool guard_negated = false;
  bool is_copy = false;
  TaintFlow taint_flow = TaintFlow::kByBody;
  Register guard;
  MemoryForm memory;

  const Register& source(int index) const { return registers[destinations + index]; }
  std::span<const Register> results() const { return {registers.data(), destinations}; }
  std::span<const Register> sources() const {
    return {registers.data() + destinations, registers.data() + count};
  }
};

// These go in Op::operands.mode.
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
  kAdd,
  kMinSigned,
  kMaxSigned,
  kMinUnsigned,
  kMaxUnsigned,
  kAnd,
  kOr,
  kXor,
};
enum class BarrierForm : std::uint32_t { kSync, kArrive, kCount, kAnd, kOr };
enum class Atomic : std::uint32_t { kUpdate, kExchange, kCompareAndSwap };

enum class Terminator : std::uint8_t {
  kFallThrough,
  kBranch,
  kSwitch,
  kBarrier,
  kCollective,
  kCall,
  kReturn,
  kExit,
  kTrap,
};

inline constexpr std::int32_t kReconvergeAtReturn = INT32_MAX;
inline constexpr std::uint32_t kNone = UINT32_MAX;

// Instructions that run from first to last with the same lanes. Only the last can make lanes wait
// or part. Other runs are named by their distance from this one.
struct BasicBlock {
  std::uint32_t first_op = 0;
  std::uint32_t op_count = 0;  // The Op of the ending, if there is one, comes after these.
  std::uint32_t first_pc = 0;
  std::uint32_t length = 0;  // In PTX instructions, some of which need no Op.
  Terminator terminator = Terminator::kFallThrough;
  bool starts_basic_block = false;
  bool only_exits = false;
  std::int32_t target = 0;
  std::int32_t reconvergence = kReconvergeAtReturn;  // Where lanes that part here meet again.
  std::uint32_t function = 0;
  std::uint32_t detail = 0;    // Index into the function's `tables` or `calls`.
  std::uint32_t loop = kNone;  // At the head of a loop, an index into the function's `loop_state`.
};

struct Slice {
  std::uint32_t offset = 0;  // Among a frame's parameters.
  std::uint32_t size = 0;
};

enum class Callee { kDirect, kIndirect, kPrintf, kAssertFail, kMalloc, kFree };

struct CallSite {
  Callee callee = Callee::kDirect;
  const ptx::Function* function = nullptr;
  std::vector<Slice> arguments;
  std::vector<Slice> results;
};

struct DecodedFunction {
  const ptx::Function* source = nullptr;
  std::uint32_t local_bytes = 0;
  std::uint32_t parameter_bytes = 0;  // Its own, and those of the calls that it makes.
  std::vector<Slice> parameters;
  std::vector<Slice> results;
  std::vector<CallSite> calls;
  std::vector<std::vector<std::int32_t>> tables;
  std::vector<std::vector<Register>> loop_state;  // What one iteration hands to the next.
  std::vector<Register> lasting;                  // Those that outlive a run.
  std::vector<Register> maybe_unset;              // Some path reads these before writing them.
  bool reentrant = false;

  std::uint32_t parameters_at() const { return (local_bytes + 15) / 16 * 16; }
  std::uint32_t frame_bytes() const { return parameters_at() + (parameter_bytes + 15) / 16 * 16; }
};

enum class Special : std::uint8_t {
  kThread,
  kBlockSize,
  kBlock,
  kGridSize,
  kLane,
  kWarp,
  kSm,
  kLanesBelow,
  kLanesUpTo,
  kLanesAbove,
  kLanesFrom,
  kOwnLane,
  kDynamicSharedBytes,
  kSharedBytes,
  kWorkspaceHigh,
  kWorkspaceLow,
};

// A register that holds one value for the life of a thread.
struct Invariant {
  enum class Kind : std::uint8_t { kConstant, kParameter, kSpecial };
  Kind kind = Kind::kConstant;
  Storage storage = Storage::kNarrow;
  std::uint64_t value = 0;  // The constant, the parameter's offset, or the Special.
  int width = 0;            // The parameter's bytes, negative if it is signed; the Special's axis.

  bool operator<(const Invariant& other) const {
    return std::tie(kind, storage, value, width) <
           std::tie(other.kind, other.storage, other.value, other.width);
  }
};

struct SharedCell {
  std::string name;
  std::uint32_t address = 0;  // As the program sees it.
  std::uint32_t offset = 0;   // In the block's shared memory.
  std::uint32_t size = 0;
  bool is_dynamic = false;
};

struct Program {
  KernelInfo info;
  std::uint32_t parameter_bytes = 0;
  std::vector<Op> ops;
  std::vector<BasicBlock> basic_blocks;  // The kernel starts at the first.
  std::vector<DecodedFunction> functions;
  std::vector<InstructionInfo> instructions;
  std::deque<DeviceSite> inlined_sites;
  // Runs where functions start whose lines do not say who called them.
  std::map<const ptx::Function*, std::uint32_t> shared_entries;
  std::map<Invariant, std::uint32_t> invariants;
  // Those among them that differ from block to block.
  std::vector<std::pair<Invariant, std::uint32_t>> block_invariants;
  std::vector<SharedCell> shared;
  std::uint32_t register_bytes = kFirstFreeRegister;
  bool uses_stack = false;
  bool uses_workspace = false;
};

}  // namespace warpbook::sim::engine
