// The instruction table: which function decodes each opcode. docs/extending.md says how to add one.
#pragma once

#include <map>

#include "sim/core/instruction.h"
#include "sim/ptx/module.h"

namespace warpbook::sim::engine {

class Builder;

// Emits the Ops that execute an instruction, and returns its description.
using Decode = InstructionInfo (*)(Builder& builder, const ptx::Instruction& instruction);

struct InstructionDefinition {
  // "ld"; or "bar.warp", which takes the forms with that first modifier away from "bar".
  std::string_view opcode;
  Decode decode;
};

// Each file in instructions/ hands over one of these.
using InstructionFamily = std::vector<InstructionDefinition>;

class InstructionTable {
 public:
  // Throws InternalError for an opcode that the table has already.
  void add(const InstructionFamily& family);
  // Throws UnknownForm for an instruction that it lacks.
  Decode find(const ptx::Instruction& instruction) const;

 private:
  std::map<std::string_view, Decode> by_opcode_;
};

// All the families in instructions/.
const InstructionTable& standard_instructions();

}  // namespace warpbook::sim::engine
