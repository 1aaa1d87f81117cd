// The description of one instruction. The decoder makes it once, from the instruction table; the
// engine, the checkers and the cost model all read it, and none of them looks at PTX.
#pragma once

#include <optional>
#include <string_view>

#include "sim/core/types.h"

namespace warpbook::sim {

// The part of an SM that executes an instruction. model/demand.cpp must give each a price.
enum class Unit : std::uint8_t {
  kMove,
  kInteger,
  kFloat,
  kDouble,
  kHalf,
  kConvert,  // Slow conversions, and the bit counts that share their hardware.
  kSpecial,  // The special function unit: sin, ex2, approximate division.
  // Those above are the arithmetic units.
  kLoadStore,
  kTexture,
  kTensor,
  kShuffle,
  kBarrier,  // Barriers among warps; __syncwarp is kScheduler.
  kFence,
  kBranch,
  kScheduler,  // The instruction takes an issue slot and nothing else.
};

constexpr bool is_arithmetic(Unit unit) { return unit < Unit::kLoadStore; }

// It has no default, so an instruction that does not state its cost does not compile.
struct Cost {
  constexpr Cost(Unit unit, double issues = 1) : unit(unit), issues(issues) {}

  Unit unit;
  double issues;  // Machine instructions that ptxas makes of it; 0 if it folds into another.
};

// What an instruction computes, as far as any analysis needs to know.
enum class Operator : std::uint8_t {
  kOther,
  kMove,  // Conversions too.
  kAdd,
  kSubtract,
  kMultiply,  // These two keep the low half of the product, or all of it.
  kMultiplyAdd,
  kAnd,
  kOr,
  kShiftLeft,
  kSelect,   // One of its first two inputs.
  kCompare,  // Into a predicate.
};

// As an instruction names it. MemorySpace is where an address turns out to lead.
enum class StateSpace : std::uint8_t { kGeneric, kGlobal, kShared, kLocal, kConstant, kParameter };
enum class AccessKind : std::uint8_t { kLoad, kStore, kAtomic };
enum class Ordering : std::uint8_t {
  kPlain,
  kVolatile,
  kRelaxed,
  kAcquire,
  kRelease,
  kAcquireRelease
};
enum class Scope : std::uint8_t { kBlock, kDevice, kSystem };
enum class ElementKind : std::uint8_t { kUnsigned, kSigned, kFloat, kBfloat };

enum class AtomicOperation : std::uint8_t {
  kNone,
  kAdd,
  kAnd,
  kOr,
  kXor,
  kMin,
  kMax,
  kIncrement,
  kDecrement,
  kExchange,
  kCompareAndSwap,
};

// Of a load, a store or an atomic.
struct MemoryForm {
  AccessKind kind = AccessKind::kLoad;
  StateSpace space = StateSpace::kGeneric;
  Ordering ordering = Ordering::kPlain;
  Scope scope = Scope::kDevice;
  AtomicOperation atomic = AtomicOperation::kNone;
  ElementKind element = ElementKind::kUnsigned;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 1;
  bool non_coherent = false;   // ld.nc: the program promises that the kernel does not write there.
  bool bypasses_l1 = false;    // ld.cg and ld.cv.
  bool spans_cluster = false;  // shared::cluster, and not only the block's own shared memory.
  std::string_view type;       // As PTX spells it, for display.
};

struct BarrierForm {
  enum class Action : std::uint8_t { kSync, kArrive, kCount, kAnd, kOr };
  Action action = Action::kSync;
  bool has_thread_count = false;  // Without one, it waits for the whole block.
};

// One warp's part of a product on the tensor cores.
struct ProductForm {
  int multiply_adds;
  int factor_bytes;      // Of one element of A or B.
  int shared_bytes = 0;  // What wgmma reads of its factors from shared memory.
};

// How a program learns that asynchronous work is done.
enum class AsyncQueue : std::uint8_t {
  kCopy,      // cp.async: by the thread's groups, or by an arrival at an mbarrier.
  kBulk,      // Bulk copies to global memory: by the thread's bulk groups.
  kMatrix,    // wgmma: by the warpgroup's groups.
  kMbarrier,  // Bulk copies to shared memory: by the bytes that an mbarrier counts.
  kCluster,   // No work, but the cluster's barrier.
};

// Of an instruction that issues asynchronous work, or takes part in waiting for it.
struct AsyncForm {
  enum class Action : std::uint8_t { kIssue, kCommit, kInit, kArrive, kWait, kOther };
  Action action;
  AsyncQueue queue;
  std::uint32_t pending = 0;  // A wait for groups leaves this many in flight.
};

// Numbers the names that a kernel's operands use: registers, special registers, variables and
// labels. Where two functions use one name, it has one number.
using ValueId = int;
inline constexpr ValueId kNoValue = -1;

// How much a value varies, from least to most.
enum class Variation : std::uint8_t {
  kFixed,    // Made of numbers and variables' addresses.
  kCounter,  // The same, but stepped by a loop.
  kUniform,  // Equal in all lanes of a warp.
  kVarying,
};

// An operand that is read. An address, a vector or a float literal has neither field.
struct Input {
  ValueId value = kNoValue;
  std::optional<std::uint64_t> integer;
};

struct InstructionInfo {
  explicit InstructionInfo(Cost cost) : cost(cost) {}

  // The instruction's decode function sets these.
  Cost cost;
  Operator computes = Operator::kOther;
  std::optional<MemoryForm> memory;
  std::optional<BarrierForm> barrier;
  std::optional<AsyncForm> async;
  std::optional<ProductForm> product;
  bool is_warp_wide = false;   // All 32 lanes must execute it together.
  bool result_varies = false;  // From lane to lane, even if its inputs do not.

  // The decoder fills in the rest.
  std::vector<ValueId> writes;
  std::vector<ValueId> reads;  // In the order of the operands, and then the guard.
  std::vector<Input> inputs;
  bool guarded = false;
  ValueId address_base = kNoValue;  // From [base + offset].
  std::int64_t address_offset = 0;
  // In the compiler's sense: unlike the engine's, such a block goes on past barriers and shuffles.
  bool starts_basic_block = false;
  // Its line, then the lines of the calls that lead to it. Null without line information.
  const DeviceSite* site = nullptr;
  std::string spelling;  // "ld.global.f32", for display.

  bool is(AccessKind kind) const { return memory && memory->kind == kind; }
  bool is(Unit unit) const { return cost.unit == unit; }
  // Whether it only turns registers into registers.
  bool is_arithmetic() const { return sim::is_arithmetic(cost.unit) && !memory; }
};

}  // namespace warpbook::sim
