// Cuts a function into basic blocks, and has the instruction table decode each instruction.
#include <algorithm>

#include "sim/core/unsupported_code.h"
#include "sim/decode/builder.h"
#include "sim/decode/local_arrays.h"

namespace warpbook::sim::engine {
namespace {

// Until all the basic blocks are known, branches hold their targets as pcs.
void resolve_targets(FunctionCode& code) {
  std::vector<BasicBlock>& blocks = code.basic_blocks;
  for (std::int32_t index = 0; index < std::ssize(blocks); ++index) {
    BasicBlock& block = blocks[index];
    const auto resolve = [&](std::int32_t& target) {
      const auto found = std::ranges::lower_bound(blocks, static_cast<std::uint32_t>(target), {},
                                                  &BasicBlock::first_pc);
      target = static_cast<std::int32_t>(found - blocks.begin()) - index;
    };
    if (block.terminator == Terminator::kBranch) resolve(block.target);
    if (block.terminator == Terminator::kSwitch) {
      std::ranges::for_each(code.function.tables[block.detail], resolve);
    }
  }
}

}  // namespace

FunctionCode lower(const ptx::Function& function, const InstructionTable& table,
                   const Symbols& symbols, Layout& layout) {
  // Control may run off the end of a function.
  const ptx::Instruction final_return{"ret", {}, {}, {}, -1};
  Builder builder(function, symbols, layout);
  FunctionCode& code = builder.code();
  code.function.local_arrays = find_local_arrays(function);
  const std::vector<DeviceSite>& sites = symbols.module().sites;
  // Debug builds have a label on nearly every line, so only those that are branched to count.
  std::vector<bool> is_target(function.body.size() + 1);
  for (const ptx::Instruction& instruction : function.body) {
    for (const std::int32_t pc : branch_targets(function, instruction)) is_target[pc] = true;
  }

  for (std::uint32_t pc = 0; pc <= function.body.size(); ++pc) {
    const Terminator last = pc == 0 ? Terminator::kBranch : builder.basic_block().terminator;
    if (is_target[pc] || last != Terminator::kFallThrough) {
      BasicBlock& next = code.basic_blocks.emplace_back();
      next.first_op = code.ops.size();
      next.first_pc = pc;
    }
    const ptx::Instruction& instruction =
        pc < function.body.size() ? function.body[pc] : final_return;
    const bool has_site = instruction.site >= 0 && instruction.site < std::ssize(sites);
    const DeviceSite* site = has_site ? &sites[instruction.site] : nullptr;
    try {
      const auto moved = set_apart(instruction, code.function.local_arrays);
      code.instructions.push_back(
          builder.build(table.find(instruction), moved ? *moved : instruction, pc));
    } catch (const ptx::UnknownForm& form) {
      throw UnsupportedCode(form.what(), site);
    } catch (const Unsupported& detail) {
      throw UnsupportedCode(
          "the PTX instruction " + instruction.spelling() + " with " + detail.what(), site);
    }
    InstructionInfo& info = code.instructions.back();
    info.site = site;
    info.starts_basic_block =
        is_target[pc] || (last != Terminator::kFallThrough && last != Terminator::kBarrier &&
                          last != Terminator::kCollective && last != Terminator::kWait);
    BasicBlock& block = builder.basic_block();
    ++block.length;
    block.op_count =
        code.ops.size() - block.first_op - (block.terminator == Terminator::kFallThrough ? 0 : 1);
    block.only_exits =
        block.terminator == Terminator::kExit && block.length == 1 && !instruction.guard;
  }
  resolve_targets(code);
  return std::move(code);
}

}  // namespace warpbook::sim::engine
