// Instructions that turn registers into registers: all those of alu/, and address conversions.
#include "sim/decode/address.h"
#include "sim/decode/builder.h"
#include "sim/execute/operations.h"

namespace warpbook::sim::engine {
namespace {

InstructionInfo decode_arithmetic(Builder& builder, const ptx::Instruction& instruction) {
  const std::optional<alu::Operation> operation = alu::select(instruction);
  if (!operation) throw ptx::UnknownForm(instruction);
  std::vector<Register> results;
  std::vector<Register> sources;
  std::optional<Register> wider;  // A conversion may name a register wider than its type.
  for (const alu::Slot& slot : operation->slots) {
    const bool is_result = std::ssize(results) < operation->destinations;
    if (slot.operand == nullptr) {
      (is_result ? results : sources).push_back(kCarry);
    } else if (!is_result) {
      sources.push_back(builder.source(*slot.operand, slot.storage, slot.type));
    } else if (instruction.opcode == "cvt" && slot.storage == Storage::kNarrow &&
               builder.destination_of_any_width(*slot.operand, slot.storage).storage ==
                   Storage::kWide) {
      wider = builder.destination(*slot.operand, Storage::kWide);
      results.push_back(builder.scratch(slot.storage));
    } else {
      results.push_back(builder.destination(*slot.operand, slot.storage));
    }
  }
  Op& op = builder.emit(operation->function, results, sources);
  op.operands.mode = operation->mode;
  op.taint_flow = operation->traits.taint_flow;
  if (wider) {
    const bool is_signed = operation->slots[0].type.starts_with('s');
    builder.emit(is_signed ? extend_signed : extend_unsigned, {*wider}, {results[0]}).taint_flow =
        TaintFlow::kCopy;
  }
  InstructionInfo info(operation->cost);
  info.computes = operation->traits.computes;
  return info;
}

InstructionInfo free_move() {
  InstructionInfo info(alu::kFolded);
  info.computes = Operator::kMove;
  return info;
}

// A move of a whole value becomes a copy, which placement.cpp can often drop. The ALU packs,
// unpacks and moves predicates.
InstructionInfo decode_move(Builder& builder, const ptx::Instruction& instruction) {
  if (instruction.modifiers.size() != 1) return decode_arithmetic(builder, instruction);
  const ptx::Operand& to = operand_at(instruction, 0);
  const ptx::Operand& from = operand_at(instruction, 1);
  const std::string& type = instruction.modifiers[0];
  if (to.kind == ptx::Operand::Kind::kVector || from.kind == ptx::Operand::Kind::kVector ||
      type == "pred") {
    return decode_arithmetic(builder, instruction);
  }
  const Storage storage = storage_for(bits_of(type));
  const Register value = builder.source(from, storage, type);
  builder.emit_copy(builder.destination(to, storage), value);
  return free_move();
}

StateSpace space_of(const ptx::Instruction& instruction) {
  for (const std::string& modifier : instruction.modifiers) {
    if (const std::optional<StateSpace> space = space_named(modifier)) return *space;
  }
  throw Unsupported("this state space");
}

InstructionInfo decode_address_conversion(Builder& builder, const ptx::Instruction& instruction) {
  const StateSpace space = space_of(instruction);
  const Register from = builder.source(operand_at(instruction, 1), Storage::kWide);
  const Register to = builder.destination(operand_at(instruction, 0), Storage::kWide);
  if (space == StateSpace::kShared) {
    Op& op = builder.emit(add_displacement, {to}, {from});
    const auto base = static_cast<std::int64_t>(base_of(Window::kShared));
    op.displacement = instruction.has("to") ? -base : base;
    op.taint_flow = TaintFlow::kCopy;
  } else {
    builder.emit_copy(to, from);  // Addresses in the other spaces are generic already.
  }
  InstructionInfo info = free_move();
  info.result_varies = space == StateSpace::kLocal;
  return info;
}

InstructionInfo decode_space_test(Builder& builder, const ptx::Instruction& instruction) {
  const StateSpace space = space_of(instruction);
  const Register from = builder.source(operand_at(instruction, 1), Storage::kWide);
  const Register to = builder.destination(operand_at(instruction, 0), Storage::kPredicate);
  Op& op = builder.emit(test_space, {to}, {from});
  op.memory.space = space;
  op.memory.spans_cluster = instruction.has("shared::cluster");
  op.taint_flow = TaintFlow::kOpaque;
  InstructionInfo info(Unit::kMove);
  info.result_varies = space == StateSpace::kLocal;
  return info;
}

}  // namespace

InstructionFamily arithmetic_instructions() {
  InstructionFamily family = {{"cvta", decode_address_conversion}, {"isspacep", decode_space_test}};
  for (const std::string_view opcode : alu::opcodes()) {
    family.push_back({opcode, opcode == "mov" ? decode_move : decode_arithmetic});
  }
  return family;
}

}  // namespace warpbook::sim::engine
