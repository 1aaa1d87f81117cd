// Instructions that only turn registers into registers, lane by lane.
#pragma once

#include <optional>
#include <set>

#include "sim/core/instruction.h"
#include "sim/ptx/module.h"

namespace warpbook::sim::alu {

// How a warp holds one operand. Lane arrays are aligned to 64 bytes.
enum class Storage : std::uint8_t {
  kPredicate,  // One LaneMask.
  kNarrow,     // Lanes<uint32_t>. Above an 8- or 16-bit value, the other bits mean nothing.
  kWide,       // Lanes<uint64_t>.
};

// Of the functions here. An instruction with more reads them from its Op: see decode/program.h.
inline constexpr int kMaxOperands = 6;

// Where the operands are, as byte offsets into a warp's registers.
struct Operands {
  std::array<std::uint32_t, kMaxOperands> at{};
  std::uint32_t mode = 0;  // Operation::mode, handed back.
};

// Writes the destinations in the `active` lanes only. A destination may also be a source.
using WarpFunction = void (*)(std::byte* registers, const Operands& operands, LaneMask active);

// For what ptxas folds into the instruction that uses its result.
inline constexpr Cost kFolded{Unit::kMove, 0};

// How undefined bits of the sources taint the results.
enum class TaintFlow : std::uint8_t {
  kCopy,    // Bits are moved or masked, which is no use of them.
  kMix,     // Each result bit is computed from the source bits in its place.
  kCarry,   // Each is computed from the bits in its place and below.
  kOpaque,  // Any undefined bit taints the whole result. Always safe for arithmetic.
  kByBody,  // The function itself checks its sources and marks its results.
};

struct Traits {
  TaintFlow taint_flow = TaintFlow::kOpaque;
  Operator computes = Operator::kOther;
};

struct Slot {
  // Points into the instruction. Null for the carry flag, a predicate that each warp has.
  // The decoder gives immediates and "_" a register, and applies a "!".
  const ptx::Operand* operand = nullptr;
  Storage storage = Storage::kNarrow;
  std::string type;  // "f32", "s16", ...: how to read an immediate.
};

struct Operation {
  WarpFunction function = nullptr;
  std::uint32_t mode = 0;   // Modifiers that `function` looks at when it runs.
  std::vector<Slot> slots;  // Destinations, then sources; vectors and pairs are flattened.
  int destinations = 1;
  Cost cost;
  Traits traits;
};

std::set<std::string_view> opcodes();
// Empty if the opcode is not one of ours. Throws UnknownForm for an unknown form of one that is.
std::optional<Operation> select(const ptx::Instruction& instruction);

// What "atom" or "red" stores, given the old value and its operands. Also throws UnknownForm.
using AtomicFunction = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);
AtomicFunction select_atomic(const ptx::Instruction& instruction, bool in_shared_memory);

}  // namespace warpbook::sim::alu
