// From PTX to a Program, in three steps: lower each function to Ops over virtual registers, work
// out its flow of control and data, and link the functions together.
#pragma once

#include <unordered_map>

#include "sim/decode/program.h"
#include "sim/decode/symbols.h"

namespace warpbook::sim::engine {

// Throws Unsupported.
Program decode(const Symbols& symbols, const GpuSpec& gpu, const ptx::Function& kernel);

// Until registers are placed, Register::at may be this plus an index into FunctionCode::virtuals.
inline constexpr std::uint32_t kVirtual = 1U << 31;

// One function, with Ops, runs and pcs counted from its own start.
struct FunctionCode {
  DecodedFunction function;
  std::vector<Op> ops;
  std::vector<BasicBlock> basic_blocks;
  std::vector<InstructionInfo> instructions;
  std::vector<Storage> virtuals;
};

// Hands out the registers and the shared memory of a program.
class Layout {
 public:
  Layout(Program& program, const GpuSpec& gpu) : program_(program), gpu_(gpu) {}

  Program& program() { return program_; }
  const GpuSpec& gpu() const { return gpu_; }
  Register fresh(Storage storage);
  Register invariant(const Invariant& invariant);
  // Values that die within their run share these, in all functions, to spare the CPU's cache.
  Register temporary(Storage storage, std::size_t index);
  std::uint32_t shared_address(const ptx::Variable& variable);

 private:
  Program& program_;
  const GpuSpec& gpu_;
  std::array<std::vector<Register>, 3> temporaries_;
  std::map<const ptx::Variable*, std::uint32_t> shared_addresses_;
};

FunctionCode lower(const ptx::Function& function, const Symbols& symbols, Layout& layout);
std::vector<std::size_t> successors(const FunctionCode& code, std::size_t basic_block);
void find_reconvergence_points(FunctionCode& code);
void place_registers(FunctionCode& code, Layout& layout);

// Turns the operands of one function's instructions into registers, and collects its Ops.
class Builder {
 public:
  Builder(const ptx::Function& function, const Symbols& symbols, Layout& layout);

  FunctionCode& code() { return code_; }
  const Symbols& symbols() const { return symbols_; }
  void begin(const ptx::Instruction& instruction, std::uint32_t pc);

  Register source(const ptx::Operand& operand, Storage storage, std::string_view type = {});
  // In the register's own storage; `fallback` is for "_".
  Register destination(const ptx::Operand& operand, Storage fallback);
  // Likewise, and refuses any other storage.
  Register exact_destination(const ptx::Operand& operand, Storage storage);
  std::optional<Register> declared(const std::string& name);
  Register constant(Storage storage, std::uint64_t value);
  Register scratch(Storage storage);
  // The base register of an address in brackets. Adds to `op.displacement`.
  Register base(const ptx::Operand& address, Op& op);
  // The value at a fixed place among the kernel's parameters, if `address` is one.
  std::optional<Register> kernel_parameter(const ptx::Operand& address, int skip, int bytes,
                                           bool is_signed, Storage storage);
  Slice parameter(const ptx::Operand& operand) const;

  // Under the instruction's guard. The reference is good until the next Op is added.
  Op& emit(alu::WarpFunction body, std::span<const Register> results,
           std::span<const Register> sources);
  Op& emit(alu::WarpFunction body, std::initializer_list<Register> results,
           std::initializer_list<Register> sources);
  void emit_copy(Register to, Register from);

 private:
  void declare(const ptx::Variable& variable);
  Slice declare_parameter(const ptx::Variable& variable);
  Register prepare(alu::WarpFunction body, Storage storage, std::initializer_list<Register> sources,
                   std::int64_t displacement = 0);
  Register named_source(const ptx::Operand& operand, Storage storage);
  std::optional<Register> special(const std::string& name, Storage storage);
  std::optional<std::uint64_t> fixed_address(const std::string& name);
  std::optional<std::uint64_t> frame_offset(const std::string& name) const;

  const Symbols& symbols_;
  Layout& layout_;
  FunctionCode code_;
  const ptx::Instruction* instruction_ = nullptr;
  std::uint32_t pc_ = 0;
  std::unordered_map<std::string, const ptx::Variable*> declarations_;
  std::unordered_map<std::string, Register> registers_;
  std::unordered_map<std::string, std::uint32_t> locals_;
  std::unordered_map<std::string, Slice> parameters_;
  std::unordered_map<std::string, Slice> kernel_parameters_;
};

int bits_of(std::string_view type);  // 0 if it is no type.
Storage storage_for(int bits);
const ptx::Operand& operand_at(const ptx::Instruction& instruction, std::size_t index);
// The items of a vector or pair, or else the operand itself.
std::span<const ptx::Operand> items_of(const ptx::Operand& operand);

// False if the instruction is of another family.
bool lower_memory(Builder& builder, const ptx::Instruction& instruction);
// Sets the run's ending, if the instruction is one.
bool lower_synchronisation(Builder& builder, const ptx::Instruction& instruction,
                           BasicBlock& basic_block);

}  // namespace warpbook::sim::engine
