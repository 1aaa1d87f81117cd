// Branches, calls, and the ends of functions and threads. Each is a terminator.
#include <algorithm>

#include "sim/decode/builder.h"

namespace warpbook::sim::engine {
namespace {

std::int32_t pc_of_label(const ptx::Function& function, const std::string& label) {
  const auto found = function.labels.find(label);
  if (found == function.labels.end()) throw Unsupported("the label " + label);
  return static_cast<std::int32_t>(std::min(found->second, function.body.size()));
}

InstructionInfo decode_branch(Builder& builder, const ptx::Instruction& instruction) {
  builder.basic_block().target = branch_targets(*builder.code().function.source, instruction)[0];
  builder.terminate(Terminator::kBranch);
  return InstructionInfo(Unit::kBranch);
}

InstructionInfo decode_switch(Builder& builder, const ptx::Instruction& instruction) {
  DecodedFunction& function = builder.code().function;
  builder.basic_block().detail = function.tables.size();
  function.tables.push_back(branch_targets(*function.source, instruction));
  builder.terminate(Terminator::kSwitch, {},
                    {builder.source(operand_at(instruction, 0), Storage::kNarrow)});
  return InstructionInfo(Unit::kBranch);
}

Callee library_function(const std::string& name) {
  if (name == "vprintf") return Callee::kPrintf;
  if (name == "__assertfail") return Callee::kAssertFail;
  if (name == "malloc") return Callee::kMalloc;
  if (name == "free") return Callee::kFree;
  throw Unsupported("a call of " + demangled(name) + ", which this file does not define");
}

// call (results), target, (arguments)
InstructionInfo decode_call(Builder& builder, const ptx::Instruction& instruction) {
  CallSite call;
  const auto slices = [&](const ptx::Operand& list, std::vector<Slice>& into) {
    for (const ptx::Operand& item : list.items) into.push_back(builder.parameter(item));
  };
  std::size_t next = 0;
  if (operand_at(instruction, 0).kind == ptx::Operand::Kind::kList) {
    slices(instruction.operands[next++], call.results);
  }
  const ptx::Operand& target = operand_at(instruction, next++);
  if (next < instruction.operands.size()) slices(instruction.operands[next], call.arguments);

  if (builder.declared(target.name)) {
    call.callee = Callee::kIndirect;
    builder.terminate(Terminator::kCall, {}, {builder.source(target, Storage::kWide)});
  } else {
    call.function = builder.symbols().function(target.name);
    if (call.function == nullptr || !call.function->has_body) {
      call.callee = library_function(target.name);
    } else if (call.function->is_kernel) {
      throw Unsupported("a call of a kernel");
    }
    builder.terminate(Terminator::kCall);
  }
  std::vector<CallSite>& calls = builder.code().function.calls;
  builder.basic_block().detail = calls.size();
  calls.push_back(std::move(call));
  return InstructionInfo(Unit::kScheduler);
}

InstructionInfo decode_return(Builder& builder, const ptx::Instruction& /*instruction*/) {
  const bool in_kernel = builder.code().function.source->is_kernel;
  builder.terminate(in_kernel ? Terminator::kExit : Terminator::kReturn);
  return InstructionInfo(Unit::kScheduler);
}

template <Terminator kTerminator>
InstructionInfo decode_stop(Builder& builder, const ptx::Instruction& /*instruction*/) {
  builder.terminate(kTerminator);
  return InstructionInfo(Unit::kScheduler);
}

}  // namespace

std::vector<std::int32_t> branch_targets(const ptx::Function& function,
                                         const ptx::Instruction& instruction) {
  if (instruction.opcode == "bra") return {pc_of_label(function, operand_at(instruction, 0).name)};
  if (instruction.opcode != "brx") return {};
  const auto table = function.branch_tables.find(operand_at(instruction, 1).name);
  if (table == function.branch_tables.end()) throw Unsupported("an undeclared branch table");
  std::vector<std::int32_t> targets;
  for (const std::string& label : table->second) targets.push_back(pc_of_label(function, label));
  return targets;
}

InstructionFamily control_instructions() {
  return {
      {"bra", decode_branch},
      {"brx", decode_switch},
      {"call", decode_call},
      {"ret", decode_return},
      {"exit", decode_stop<Terminator::kExit>},
      {"trap", decode_stop<Terminator::kTrap>},
      {"brkpt", decode_stop<Terminator::kTrap>},
  };
}

}  // namespace warpbook::sim::engine
