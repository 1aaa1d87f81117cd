#include "sim/decode/table.h"

namespace warpbook::sim::engine {

void InstructionTable::add(const InstructionFamily& family) {
  for (const auto& [opcode, decode] : family) {
    if (!by_opcode_.emplace(opcode, decode).second) {
      throw InternalError("the instruction table has " + std::string(opcode) + " twice");
    }
  }
}

Decode InstructionTable::find(const ptx::Instruction& instruction) const {
  auto found = by_opcode_.end();
  if (!instruction.modifiers.empty()) {
    found = by_opcode_.find(instruction.opcode + '.' + instruction.modifiers[0]);
  }
  if (found == by_opcode_.end()) found = by_opcode_.find(instruction.opcode);
  if (found == by_opcode_.end()) throw ptx::UnknownForm(instruction);
  return found->second;
}

}  // namespace warpbook::sim::engine
