// What a decode function works with: it turns operands into registers, and emits Ops.
// Every function here throws Unsupported for an operand that it cannot take.
#pragma once

#include "sim/decode/decode.h"

namespace warpbook::sim::engine {

struct Address {
  Register base;
  std::int64_t displacement = 0;
};

// Builds the code of one function.
class Builder {
 public:
  Builder(const ptx::Function& function, const Symbols& symbols, Layout& layout);

  FunctionCode& code() { return code_; }
  const Symbols& symbols() const { return symbols_; }
  // Calls `decode`, and adds to its description which values the instruction reads and writes.
  InstructionInfo build(Decode decode, const ptx::Instruction& instruction, std::uint32_t pc);

  // A register, special register, literal or variable's address. `type` says how to read a literal.
  Register source(const ptx::Operand& operand, Storage storage, std::string_view type = {});
  // Marks the operand as written. The register must be of this storage.
  Register destination(const ptx::Operand& operand, Storage storage);
  // Likewise, but takes a narrow or wide register alike. "_" is given `storage`.
  Register destination_of_any_width(const ptx::Operand& operand, Storage storage);
  std::optional<Register> declared(const std::string& name);
  Register constant(Storage storage, std::uint64_t value);
  Register scratch(Storage storage);
  // An operand in brackets.
  Address address(const ptx::Operand& operand, StateSpace space);
  // Likewise, but as one register that holds the generic address.
  Register generic_address(const ptx::Operand& operand, StateSpace space);
  // The value `skip` bytes after `address`, if that is a fixed place among the kernel's parameters.
  std::optional<Register> kernel_parameter(const ptx::Operand& address, int skip, int bytes,
                                           bool is_signed, Storage storage);
  Slice parameter(const ptx::Operand& operand) const;

  // Adds an Op that runs under the instruction's guard. The reference lasts until the next Op.
  Op& emit(alu::WarpFunction body, std::vector<Register> results,
           const std::vector<Register>& sources);
  void emit_copy(Register to, Register from);
  // Ends the basic block. The Op only holds the operands: execute/warp.cpp runs terminators.
  Op& terminate(Terminator terminator, std::vector<Register> results = {},
                const std::vector<Register>& sources = {});
  Op& terminate(const WaitForm& wait, std::vector<Register> results,
                const std::vector<Register>& sources);
  BasicBlock& basic_block() { return code_.basic_blocks.back(); }

 private:
  void declare(const ptx::Variable& variable);
  Slice declare_parameter(const ptx::Variable& variable);
  Register prepare(alu::WarpFunction body, Storage storage, const std::vector<Register>& sources,
                   std::int64_t displacement = 0);
  Register named_source(const ptx::Operand& operand, Storage storage);
  std::optional<Register> special(const std::string& name, Storage storage);
  std::optional<std::uint64_t> fixed_address(const std::string& name);
  std::optional<std::uint64_t> frame_offset(const std::string& name) const;
  bool add_values(const ptx::Operand& operand, InstructionInfo& info);

  const Symbols& symbols_;
  Layout& layout_;
  FunctionCode code_;
  std::unordered_map<std::string, const ptx::Variable*> declarations_;
  std::unordered_map<std::string, Register> registers_;
  std::unordered_map<std::string, std::uint32_t> locals_;
  std::unordered_map<std::string, Slice> parameters_;
  std::unordered_map<std::string, Slice> kernel_parameters_;

  // The instruction in hand, and the operands that it has asked for so far.
  const ptx::Instruction* instruction_ = nullptr;
  std::uint32_t pc_ = 0;
  std::vector<const ptx::Operand*> sources_;
  std::vector<const ptx::Operand*> destinations_;
};

int bits_of(std::string_view type);  // 0 if it is no type.
Storage storage_for(int bits);
const ptx::Operand& operand_at(const ptx::Instruction& instruction, std::size_t index);
// The items of a vector or pair, or else the operand itself.
std::span<const ptx::Operand> items_of(const ptx::Operand& operand);
std::optional<StateSpace> space_named(std::string_view modifier);

// The value of the first choice that is among the instruction's modifiers.
template <typename T>
T choose(const ptx::Instruction& instruction,
         std::initializer_list<std::pair<std::string_view, T>> choices) {
  for (const auto& [modifier, value] : choices) {
    if (instruction.has(modifier)) return value;
  }
  throw ptx::UnknownForm(instruction);
}

}  // namespace warpbook::sim::engine
