// Cuts a function into runs, and lowers its control flow and its arithmetic.
#include <algorithm>

#include "sim/decode/address.h"
#include "sim/decode/decode.h"
#include "sim/execute/operations.h"

namespace warpbook::sim::engine {
namespace {

using Kind = ptx::Operand::Kind;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

TaintFlow flow_of(const ptx::Instruction& instruction, const alu::Operation& operation) {
  const std::string& opcode = instruction.opcode;
  if (is_one_of(opcode, {"mov", "and", "or", "not", "shl", "shr", "shf", "prmt", "bfe", "bfi",
                         "brev", "selp", "szext"})) {
    return TaintFlow::kCopy;
  }
  if (is_one_of(opcode, {"xor", "lop3"})) return TaintFlow::kMix;
  const bool on_integers = std::ranges::all_of(operation.slots, [](const alu::Slot& slot) {
    return slot.type.starts_with('s') || slot.type.starts_with('u');
  });
  if (!on_integers || instruction.has("sat") || instruction.has("hi")) return TaintFlow::kOpaque;
  if (opcode == "cvt") return TaintFlow::kCopy;
  return is_one_of(opcode, {"add", "sub", "neg", "mul", "mad"}) ? TaintFlow::kCarry
                                                                : TaintFlow::kOpaque;
}

void lower_arithmetic(Builder& builder, const ptx::Instruction& instruction,
                      const alu::Operation& operation) {
  std::vector<Register> results;
  std::vector<Register> sources;
  std::optional<Register> wider;  // A conversion may name a register wider than its type.
  for (const alu::Slot& slot : operation.slots) {
    const bool is_result = std::ssize(results) < operation.destinations;
    if (slot.operand == nullptr) {
      (is_result ? results : sources).push_back(kCarry);
    } else if (!is_result) {
      sources.push_back(builder.source(*slot.operand, slot.storage, slot.type));
    } else if (instruction.opcode == "cvt" && slot.storage == Storage::kNarrow &&
               builder.destination(*slot.operand, slot.storage).storage == Storage::kWide) {
      wider = builder.destination(*slot.operand, slot.storage);
      results.push_back(builder.scratch(slot.storage));
    } else {
      results.push_back(builder.exact_destination(*slot.operand, slot.storage));
    }
  }
  Op& op = builder.emit(operation.function, results, sources);
  op.operands.mode = operation.mode;
  op.taint_flow = flow_of(instruction, operation);
  if (wider) {
    const bool is_signed = operation.slots[0].type.starts_with('s');
    builder.emit(is_signed ? extend_signed : extend_unsigned, {*wider}, {results[0]}).taint_flow =
        TaintFlow::kCopy;
  }
}

// Moves of whole values, from wherever they come; the ALU packs, unpacks and moves predicates.
bool lower_move(Builder& builder, const ptx::Instruction& instruction) {
  if (instruction.opcode != "mov" || instruction.modifiers.size() != 1) return false;
  const ptx::Operand& to = operand_at(instruction, 0);
  const ptx::Operand& from = operand_at(instruction, 1);
  const std::string& type = instruction.modifiers[0];
  if (to.kind == Kind::kVector || from.kind == Kind::kVector || type == "pred") return false;
  const Storage storage = storage_for(bits_of(type));
  const Register value = builder.source(from, storage, type);
  builder.emit_copy(builder.exact_destination(to, storage), value);
  return true;
}

StateSpace space_of(const ptx::Instruction& instruction) {
  if (instruction.has("shared") || instruction.has("shared::cta")) return StateSpace::kShared;
  if (instruction.has("global")) return StateSpace::kGlobal;
  if (instruction.has("local")) return StateSpace::kLocal;
  if (instruction.has("const")) return StateSpace::kConstant;
  if (instruction.has("param") || instruction.has("param::entry")) return StateSpace::kParameter;
  throw Unsupported("this state space");
}

bool lower_address_query(Builder& builder, const ptx::Instruction& instruction) {
  const bool is_test = instruction.opcode == "isspacep";
  if (!is_test && instruction.opcode != "cvta") return false;
  const StateSpace space = space_of(instruction);
  const Register from = builder.source(operand_at(instruction, 1), Storage::kWide);
  const Register to = builder.exact_destination(operand_at(instruction, 0),
                                                is_test ? Storage::kPredicate : Storage::kWide);
  if (is_test) {
    Op& op = builder.emit(test_space, {to}, {from});
    op.operands.mode = static_cast<std::uint32_t>(space);
    op.taint_flow = TaintFlow::kOpaque;
  } else if (space == StateSpace::kShared) {
    Op& op = builder.emit(add_displacement, {to}, {from});
    const auto base = static_cast<std::int64_t>(base_of(Window::kShared));
    op.displacement = instruction.has("to") ? -base : base;
    op.taint_flow = TaintFlow::kCopy;
  } else {
    builder.emit_copy(to, from);  // Addresses in the other spaces are generic already.
  }
  return true;
}

Callee library_function(const std::string& name) {
  if (name == "vprintf") return Callee::kPrintf;
  if (name == "__assertfail") return Callee::kAssertFail;
  if (name == "malloc") return Callee::kMalloc;
  if (name == "free") return Callee::kFree;
  throw Unsupported("a call of " + demangled(name) + ", which this file does not define");
}

void lower_call(Builder& builder, const ptx::Instruction& instruction, BasicBlock& basic_block) {
  CallSite call;
  const auto slices = [&](const ptx::Operand& list, std::vector<Slice>& into) {
    for (const ptx::Operand& item : list.items) into.push_back(builder.parameter(item));
  };
  std::size_t next = 0;
  if (operand_at(instruction, 0).kind == Kind::kList) {
    slices(instruction.operands[next++], call.results);
  }
  const ptx::Operand& target = operand_at(instruction, next++);
  if (next < instruction.operands.size()) slices(instruction.operands[next], call.arguments);

  if (builder.declared(target.name)) {
    call.callee = Callee::kIndirect;
    builder.emit(nullptr, {}, {builder.source(target, Storage::kWide)});
  } else {
    call.function = builder.symbols().function(target.name);
    if (call.function == nullptr || !call.function->has_body) {
      call.callee = library_function(target.name);
    } else if (call.function->is_kernel) {
      throw Unsupported("a call of a kernel");
    }
    builder.emit(nullptr, {}, {});
  }
  std::vector<CallSite>& calls = builder.code().function.calls;
  basic_block.terminator = Terminator::kCall;
  basic_block.detail = calls.size();
  calls.push_back(std::move(call));
}

std::int32_t pc_of_label(const ptx::Function& function, const std::string& label) {
  const auto found = function.labels.find(label);
  if (found == function.labels.end()) throw Unsupported("the label " + label);
  return static_cast<std::int32_t>(std::min(found->second, function.body.size()));
}

const std::vector<std::string>& table_of(const ptx::Function& function,
                                         const ptx::Instruction& instruction) {
  const auto found = function.branch_tables.find(operand_at(instruction, 1).name);
  if (found == function.branch_tables.end()) throw Unsupported("this branch table");
  return found->second;
}

// Leaves targets as pcs, until all runs are known.
bool lower_control(Builder& builder, const ptx::Instruction& instruction, BasicBlock& basic_block) {
  DecodedFunction& function = builder.code().function;
  const std::string& opcode = instruction.opcode;
  if (opcode == "call") {
    lower_call(builder, instruction, basic_block);
    return true;
  }
  if (opcode == "brx") {
    basic_block.terminator = Terminator::kSwitch;
    basic_block.detail = function.tables.size();
    std::vector<std::int32_t>& targets = function.tables.emplace_back();
    for (const std::string& label : table_of(*function.source, instruction)) {
      targets.push_back(pc_of_label(*function.source, label));
    }
    builder.emit(nullptr, {}, {builder.source(operand_at(instruction, 0), Storage::kNarrow)});
    return true;
  }
  if (opcode == "bra") {
    basic_block.terminator = Terminator::kBranch;
    basic_block.target = pc_of_label(*function.source, operand_at(instruction, 0).name);
  } else if (opcode == "ret" || opcode == "exit") {
    basic_block.terminator =
        opcode == "ret" && !function.source->is_kernel ? Terminator::kReturn : Terminator::kExit;
  } else if (opcode == "trap" || opcode == "brkpt") {
    basic_block.terminator = Terminator::kTrap;
  } else {
    return false;
  }
  builder.emit(nullptr, {}, {});
  return true;
}

InstructionInfo lower_instruction(Builder& builder, const ptx::Instruction& instruction,
                                  BasicBlock& basic_block) {
  InstructionInfo info;
  if (lower_control(builder, instruction, basic_block) || lower_memory(builder, instruction) ||
      lower_synchronisation(builder, instruction, basic_block)) {
    return info;
  }
  info.is_arithmetic = true;
  if (lower_move(builder, instruction) || lower_address_query(builder, instruction)) return info;
  const std::optional<alu::Operation> operation = alu::select(instruction);
  if (!operation) throw Unsupported("");
  lower_arithmetic(builder, instruction, *operation);
  info.unit = operation->unit;
  info.machine_instructions = operation->machine_instructions;
  return info;
}

std::string explain(const Unsupported& refusal, const ptx::Instruction& instruction,
                    const DeviceSite* site) {
  const std::string detail = refusal.what();
  std::string text = "the PTX instruction " + instruction.spelling();
  if (detail.find(instruction.spelling()) != std::string::npos) {
    text = detail;
  } else if (!detail.empty()) {
    text += " with " + detail;
  }
  if (site != nullptr && !site->empty()) {
    text += " (" + site->back().file + ':' + std::to_string(site->back().line) + ')';
  }
  return text;
}

// Debug builds have a label on nearly every line, so only those that are branched to count.
std::vector<bool> branch_targets(const ptx::Function& function) {
  std::vector<bool> is_target(function.body.size() + 1);
  for (const ptx::Instruction& instruction : function.body) {
    if (instruction.opcode == "bra") {
      is_target[pc_of_label(function, operand_at(instruction, 0).name)] = true;
    } else if (instruction.opcode == "brx") {
      for (const std::string& label : table_of(function, instruction)) {
        is_target[pc_of_label(function, label)] = true;
      }
    }
  }
  return is_target;
}

void resolve_targets(FunctionCode& code) {
  for (std::int32_t index = 0; index < std::ssize(code.basic_blocks); ++index) {
    BasicBlock& basic_block = code.basic_blocks[index];
    const auto resolve = [&](std::int32_t& target) {
      const auto found = std::ranges::lower_bound(
          code.basic_blocks, static_cast<std::uint32_t>(target), {}, &BasicBlock::first_pc);
      target = static_cast<std::int32_t>(found - code.basic_blocks.begin()) - index;
    };
    if (basic_block.terminator == Terminator::kBranch) resolve(basic_block.target);
    if (basic_block.terminator == Terminator::kSwitch) {
      std::ranges::for_each(code.function.tables[basic_block.detail], resolve);
    }
  }
}

}  // namespace

FunctionCode lower(const ptx::Function& function, const Symbols& symbols, Layout& layout) {
  // Control may run off the end of a function.
  static const ptx::Instruction kFinalReturn{"ret", {}, {}, {}, -1};
  Builder builder(function, symbols, layout);
  FunctionCode& code = builder.code();
  const std::vector<DeviceSite>& sites = symbols.module().sites;
  const std::vector<bool> is_target = branch_targets(function);

  for (std::uint32_t pc = 0; pc <= function.body.size(); ++pc) {
    const Terminator last = pc == 0 ? Terminator::kBranch : code.basic_blocks.back().terminator;
    const bool is_first = is_target[pc] || last != Terminator::kFallThrough;
    if (is_first) {
      BasicBlock& next = code.basic_blocks.emplace_back();
      next.first_op = code.ops.size();
      next.first_pc = pc;
      next.starts_basic_block =
          is_target[pc] || (last != Terminator::kBarrier && last != Terminator::kCollective);
    }
    BasicBlock& basic_block = code.basic_blocks.back();
    const ptx::Instruction& instruction =
        pc < function.body.size() ? function.body[pc] : kFinalReturn;
    const bool has_site = instruction.site >= 0 && instruction.site < std::ssize(sites);
    const DeviceSite* site = has_site ? &sites[instruction.site] : nullptr;
    builder.begin(instruction, pc);
    try {
      code.instructions.push_back(lower_instruction(builder, instruction, basic_block));
    } catch (const Unsupported& refusal) {
      throw Unsupported(explain(refusal, instruction, site));
    }
    code.instructions.back().source = &instruction;
    code.instructions.back().site = site;
    code.instructions.back().starts_basic_block = is_first && basic_block.starts_basic_block;
    ++basic_block.length;
    basic_block.op_count = code.ops.size() - basic_block.first_op -
                           (basic_block.terminator == Terminator::kFallThrough ? 0 : 1);
    basic_block.only_exits = basic_block.terminator == Terminator::kExit &&
                             basic_block.length == 1 && !instruction.guard;
  }
  resolve_targets(code);
  return std::move(code);
}

}  // namespace warpbook::sim::engine
