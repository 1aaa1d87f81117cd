// From PTX to a Program, in three steps: lower each function to Ops over virtual registers, work
// out its control flow and place its registers, and link the functions together.
#pragma once

#include "sim/decode/layout.h"
#include "sim/decode/symbols.h"
#include "sim/decode/table.h"

namespace warpbook::sim::engine {

// Throws Unsupported.
Program decode(const InstructionTable& table, const Symbols& symbols, const ptx::Function& kernel);

// Until registers are placed, Register::at may be this plus an index into FunctionCode::virtuals.
inline constexpr std::uint32_t kVirtual = 1U << 31;

// One function, with Ops, basic blocks and pcs counted from its own start.
struct FunctionCode {
  DecodedFunction function;
  std::vector<Op> ops;
  std::vector<BasicBlock> basic_blocks;
  std::vector<InstructionInfo> instructions;
  std::vector<Storage> virtuals;
};

// lower.cpp
FunctionCode lower(const ptx::Function& function, const InstructionTable& table,
                   const Symbols& symbols, Layout& layout);
// instructions/control.cpp. The pcs that the instruction may jump to; none if it is no branch.
std::vector<std::int32_t> branch_targets(const ptx::Function& function,
                                         const ptx::Instruction& instruction);

// reconvergence.cpp. The successor `basic_blocks.size()` stands for the end of the function.
std::vector<std::size_t> successors(const FunctionCode& code, std::size_t index);
void find_reconvergence_points(FunctionCode& code);

// placement.cpp
void place_registers(FunctionCode& code, Layout& layout);

}  // namespace warpbook::sim::engine
