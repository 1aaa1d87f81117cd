#include "sim/decode/builder.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "sim/decode/address.h"
#include "sim/decode/limits.h"
#include "sim/execute/operations.h"

namespace warpbook::sim::engine {
namespace {

using Kind = ptx::Operand::Kind;

struct SpecialRegister {
  std::string_view name;
  Special special;
  Variation variation;
};

constexpr SpecialRegister kSpecialRegisters[] = {
    {"%tid", Special::kThread, Variation::kVarying},
    {"%ntid", Special::kBlockSize, Variation::kUniform},
    {"%ctaid", Special::kBlock, Variation::kUniform},
    {"%nctaid", Special::kGridSize, Variation::kUniform},
    {"%laneid", Special::kLane, Variation::kVarying},
    {"%warpid", Special::kWarp, Variation::kUniform},
    {"%nwarpid", Special::kWarpsPerSm, Variation::kUniform},
    {"%smid", Special::kSm, Variation::kUniform},
    {"%nsmid", Special::kSmCount, Variation::kUniform},
    {"%lanemask_lt", Special::kLanesBelow, Variation::kVarying},
    {"%lanemask_le", Special::kLanesUpTo, Variation::kVarying},
    {"%lanemask_gt", Special::kLanesAbove, Variation::kVarying},
    {"%lanemask_ge", Special::kLanesFrom, Variation::kVarying},
    {"%lanemask_eq", Special::kOwnLane, Variation::kVarying},
    {"%dynamic_smem_size", Special::kDynamicSharedBytes, Variation::kFixed},
    {"%total_smem_size", Special::kSharedBytes, Variation::kFixed},
    {"%envreg1", Special::kWorkspaceHigh, Variation::kFixed},
    {"%envreg2", Special::kWorkspaceLow, Variation::kFixed},
    {"%cluster_nctaid", Special::kClusterSize, Variation::kUniform},
    {"%nclusterid", Special::kClusterCount, Variation::kUniform},
    {"%cluster_nctarank", Special::kBlocksPerCluster, Variation::kUniform},
    {"%is_explicit_cluster", Special::kIsExplicitCluster, Variation::kUniform},
    {"%clusterid", Special::kCluster, Variation::kUniform},
    {"%cluster_ctaid", Special::kBlockInCluster, Variation::kUniform},
    {"%cluster_ctarank", Special::kRankInCluster, Variation::kUniform},
};

std::uint64_t immediate(const ptx::Operand& operand, std::string_view type) {
  if (type == "f32" && operand.kind == Kind::kFloat64) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(operand.bits)));
  }
  if (type == "f64" && operand.kind == Kind::kFloat32) {
    const double value = std::bit_cast<float>(static_cast<std::uint32_t>(operand.bits));
    return std::bit_cast<std::uint64_t>(value);
  }
  return operand.bits;
}

}  // namespace

int bits_of(std::string_view type) {
  if (type == "pred") return 1;
  if (type == "f16x2" || type == "bf16x2" || type == "tf32") return 32;
  if (type == "bf16") return 16;
  if (type.size() < 2 || std::string_view("bsuf").find(type[0]) == std::string_view::npos) return 0;
  int bits = 0;
  const char* end = type.data() + type.size();
  return std::from_chars(type.data() + 1, end, bits).ptr == end && bits > 0 ? bits : 0;
}

Storage storage_for(int bits) {
  if (bits == 1) return Storage::kPredicate;
  if (bits > 64) throw Unsupported("values of more than 64 bits");
  return bits == 64 ? Storage::kWide : Storage::kNarrow;
}

const ptx::Operand& operand_at(const ptx::Instruction& instruction, std::size_t index) {
  if (index >= instruction.operands.size()) throw Unsupported("too few operands");
  return instruction.operands[index];
}

std::span<const ptx::Operand> items_of(const ptx::Operand& operand) {
  if (operand.kind != Kind::kVector && operand.kind != Kind::kPair) return {&operand, 1};
  if (operand.items.empty()) throw Unsupported("an empty vector");
  return operand.items;
}

std::optional<StateSpace> space_named(std::string_view modifier) {
  if (modifier == "global") return StateSpace::kGlobal;
  if (modifier == "shared" || modifier == "shared::cta" || modifier == "shared::cluster") {
    return StateSpace::kShared;
  }
  if (modifier == "local") return StateSpace::kLocal;
  if (modifier == "const") return StateSpace::kConstant;
  if (modifier.starts_with("param")) return StateSpace::kParameter;
  return std::nullopt;
}

Builder::Builder(const ptx::Function& function, const Symbols& symbols, Layout& layout)
    : symbols_(symbols), layout_(layout) {
  code_.function.source = &function;
  for (const ptx::Variable& parameter : function.parameters) {
    if (!function.is_kernel) {
      code_.function.parameters.push_back(declare_parameter(parameter));
      continue;
    }
    Program& program = layout.program();
    const Slice slice{append_variable(parameter, program.parameter_bytes, kMaxParameterBytes),
                      static_cast<std::uint32_t>(parameter.size)};
    program.info.parameters.push_back({slice.offset, slice.size});
    kernel_parameters_[parameter.name] = slice;
  }
  for (const ptx::Variable& result : function.results) {
    code_.function.results.push_back(declare_parameter(result));
  }
  for (const ptx::Variable& variable : function.variables) declare(variable);
}

Slice Builder::declare_parameter(const ptx::Variable& variable) {
  if (variable.space != ptx::Space::kParam) throw Unsupported("parameters in registers");
  const std::uint32_t offset =
      append_variable(variable, code_.function.parameter_bytes, kMaxStackBytes);
  return parameters_[variable.name] = {offset, static_cast<std::uint32_t>(variable.size)};
}

void Builder::declare(const ptx::Variable& variable) {
  if (variable.space == ptx::Space::kParam) {
    declare_parameter(variable);
  } else if (variable.space == ptx::Space::kLocal) {
    locals_[variable.name] = append_variable(variable, code_.function.local_bytes, kMaxStackBytes);
  } else {
    if (variable.space == ptx::Space::kShared) layout_.shared_address(variable);
    declarations_[variable.count > 0 ? variable.name + '<' : variable.name] = &variable;
  }
}

InstructionInfo Builder::build(Decode decode, const ptx::Instruction& instruction,
                               std::uint32_t pc) {
  instruction_ = &instruction;
  pc_ = pc;
  sources_.clear();
  destinations_.clear();
  InstructionInfo info = decode(*this, instruction);
  info.spelling = instruction.spelling();
  for (const ptx::Operand& operand : instruction.operands) {
    if (add_values(operand, info)) continue;
    Input& input = info.inputs.emplace_back();
    if (operand.kind == Kind::kInteger) input.integer = operand.bits;
    if (operand.kind == Kind::kName) input.value = layout_.value_named(operand.name);
    if (operand.kind == Kind::kAddress && !operand.name.empty()) {
      info.address_base = layout_.value_named(operand.name);
      info.address_offset = operand.offset;
    }
  }
  info.guarded = instruction.guard.has_value();
  if (instruction.guard) add_values(*instruction.guard, info);
  return info;
}

// Adds the operand's names to `reads` and `writes`, and returns whether it is a destination.
bool Builder::add_values(const ptx::Operand& operand, InstructionInfo& info) {
  bool is_written = std::ranges::count(destinations_, &operand) != 0;
  if (!operand.name.empty() && operand.name != "_") {
    const ValueId value = layout_.value_named(operand.name);
    if (is_written) info.writes.push_back(value);
    if (!is_written || std::ranges::count(sources_, &operand) != 0) info.reads.push_back(value);
  }
  for (const ptx::Operand& item : operand.items) is_written |= add_values(item, info);
  return is_written;
}

std::optional<Register> Builder::declared(const std::string& name) {
  if (const auto known = registers_.find(name); known != registers_.end()) return known->second;
  auto found = declarations_.find(name);
  if (found == declarations_.end()) {
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    if (digits < name.size()) found = declarations_.find(name.substr(0, digits) + '<');
  }
  if (found == declarations_.end() || found->second->space != ptx::Space::kReg) return std::nullopt;
  const int bits = bits_of(found->second->type);
  Register result = scratch(storage_for(bits));
  if (bits > 0) result.bits = bits;
  return registers_[name] = result;
}

Register Builder::scratch(Storage storage) {
  code_.virtuals.push_back(storage);
  return {kVirtual + static_cast<std::uint32_t>(code_.virtuals.size() - 1), storage,
          full_bits(storage)};
}

Register Builder::constant(Storage storage, std::uint64_t value) {
  if (storage == Storage::kNarrow) value = static_cast<std::uint32_t>(value);
  if (storage == Storage::kPredicate) value = value != 0 ? 1 : 0;
  return layout_.invariant({Invariant::Kind::kConstant, storage, value, 0});
}

std::optional<Register> Builder::special(const std::string& name, Storage storage) {
  if (name == "%clock" || name == "%clock64" || name == "%globaltimer") {
    return prepare(read_clock, storage, {});
  }
  if (name == "%reserved_smem_offset_1") {
    // Where cooperative groups keep the barriers and the values of tiles of several warps.
    static const ptx::Variable kScratch{
        name, ptx::Space::kShared, "b8", 288, 16, 0, false, false, {}, {}};
    return constant(storage, layout_.shared_address(kScratch));
  }
  const std::size_t dot = name.find('.');
  const auto* found = std::ranges::find(kSpecialRegisters, std::string_view(name).substr(0, dot),
                                        &SpecialRegister::name);
  const int axis = dot == std::string::npos ? 0 : name.back() - 'x';
  if (found == std::end(kSpecialRegisters) || axis < 0 || axis > 2) return std::nullopt;
  Program& program = layout_.program();
  if (found->special == Special::kWorkspaceLow) program.uses_workspace = true;
  const ValueId value = layout_.value_named(name);
  program.values[value] = found->variation;
  return layout_.invariant(
      {Invariant::Kind::kSpecial, storage, static_cast<std::uint64_t>(found->special), axis});
}

std::optional<std::uint64_t> Builder::fixed_address(const std::string& name) {
  if (const auto found = kernel_parameters_.find(name); found != kernel_parameters_.end()) {
    return base_of(Window::kParameter) + found->second.offset;
  }
  const auto own = declarations_.find(name);
  const ptx::Variable* variable =
      own != declarations_.end() ? own->second : symbols_.shared_variable(name);
  if (variable != nullptr && variable->space == ptx::Space::kShared) {
    return layout_.shared_address(*variable);
  }
  return symbols_.address(name);
}

std::optional<std::uint64_t> Builder::frame_offset(const std::string& name) const {
  if (const auto found = locals_.find(name); found != locals_.end()) return found->second;
  if (const auto found = parameters_.find(name); found != parameters_.end()) {
    return kLocalCellBytes + found->second.offset;
  }
  return std::nullopt;
}

Register Builder::named_source(const ptx::Operand& operand, Storage storage) {
  if (const std::optional<Register> found = declared(operand.name)) {
    if (found->storage == storage) return *found;
    if (found->storage == Storage::kWide && storage == Storage::kNarrow) {
      return prepare(truncate, storage, {*found});
    }
    if (found->storage == Storage::kNarrow && storage == Storage::kWide) {
      return prepare(extend_unsigned, storage, {*found});
    }
    throw Unsupported(operand.name + " as an operand of this type");
  }
  if (const std::optional<Register> found = special(operand.name, storage)) return *found;
  if (const auto offset = frame_offset(operand.name); offset && storage == Storage::kWide) {
    return prepare(add_displacement, storage, {kFramePointer},
                   static_cast<std::int64_t>(*offset + operand.offset));
  }
  if (const auto address = fixed_address(operand.name)) {
    if (!layout_.is_dynamic_shared(*address)) return constant(storage, *address + operand.offset);
    return layout_.invariant(
        {Invariant::Kind::kDynamicShared, storage, *address + operand.offset, 0});
  }
  throw Unsupported("the name " + operand.name);
}

Register Builder::source(const ptx::Operand& operand, Storage storage, std::string_view type) {
  sources_.push_back(&operand);
  Register result;
  if (operand.kind == Kind::kName) {
    result = named_source(operand, storage);
  } else if (operand.kind == Kind::kInteger || operand.kind == Kind::kFloat32 ||
             operand.kind == Kind::kFloat64) {
    result = constant(storage, immediate(operand, type));
  } else {
    throw Unsupported("this form of operand");
  }
  if (operand.negated && storage == Storage::kPredicate) {
    result = prepare(negate_predicate, storage, {result});
  }
  if (const int bits = bits_of(type); bits > 0 && bits < result.bits) result.bits = bits;
  return result;
}

Register Builder::destination_of_any_width(const ptx::Operand& operand, Storage storage) {
  destinations_.push_back(&operand);
  if (operand.name == "_") return {kDiscardAt, storage, full_bits(storage)};
  const std::optional<Register> found = declared(operand.name);
  if (!found || operand.kind != Kind::kName ||
      (found->storage == Storage::kPredicate) != (storage == Storage::kPredicate)) {
    throw Unsupported("the destination " + operand.name);
  }
  return *found;
}

Register Builder::destination(const ptx::Operand& operand, Storage storage) {
  const Register result = destination_of_any_width(operand, storage);
  if (result.storage != storage) throw Unsupported("a destination of another width");
  return result;
}

Address Builder::address(const ptx::Operand& operand, StateSpace space) {
  if (operand.kind != Kind::kAddress) throw Unsupported("an address without brackets");
  const bool is_shared = space == StateSpace::kShared;
  const Storage storage = is_shared ? Storage::kNarrow : Storage::kWide;
  if (operand.name.empty()) return {constant(storage, 0), operand.offset};
  if (const auto offset = frame_offset(operand.name); offset && !is_shared) {
    return {kFramePointer, static_cast<std::int64_t>(*offset + operand.offset)};
  }
  ptx::Operand name;
  name.name = operand.name;
  return {named_source(name, storage), operand.offset};
}

Register Builder::generic_address(const ptx::Operand& operand, StateSpace space) {
  auto [base, displacement] = address(operand, space);
  if (space == StateSpace::kShared) {
    base = prepare(extend_unsigned, Storage::kWide, {base});
    displacement = static_cast<std::int64_t>(base_of(Window::kShared) + displacement);
  }
  return displacement == 0 ? base : prepare(add_displacement, Storage::kWide, {base}, displacement);
}

std::optional<Register> Builder::kernel_parameter(const ptx::Operand& address, int skip, int bytes,
                                                  bool is_signed, Storage storage) {
  const auto found = kernel_parameters_.find(address.name);
  if (found == kernel_parameters_.end() || address.offset < 0 ||
      address.offset > std::int64_t{found->second.size} - skip - bytes) {
    return std::nullopt;
  }
  const std::uint64_t offset = found->second.offset + address.offset + skip;
  return layout_.invariant(
      {Invariant::Kind::kParameter, storage, offset, is_signed ? -bytes : bytes});
}

Slice Builder::parameter(const ptx::Operand& operand) const {
  const auto found = parameters_.find(operand.name);
  if (found == parameters_.end()) throw Unsupported("arguments outside the parameter space");
  return found->second;
}

Op& Builder::emit(alu::WarpFunction body, std::vector<Register> results,
                  const std::vector<Register>& sources) {
  Op op;
  op.pc = pc_;
  op.execute = op.body = body;
  op.destinations = static_cast<int>(results.size());
  results.insert(results.end(), sources.begin(), sources.end());
  op.registers = layout_.program().register_lists.emplace_back(std::move(results));
  if (instruction_->guard) {
    const std::optional<Register> guard = declared(instruction_->guard->name);
    if (!guard || guard->storage != Storage::kPredicate)
      throw Unsupported("a guard that is no predicate register");
    op.guarded = true;
    op.guard = *guard;
    op.guard_negated = instruction_->guard->negated;
    op.execute = apply_guard;
  }
  return code_.ops.emplace_back(op);
}

Op& Builder::terminate(Terminator terminator, std::vector<Register> results,
                       const std::vector<Register>& sources) {
  basic_block().terminator = terminator;
  return emit(nullptr, std::move(results), sources);
}

Op& Builder::terminate(const WaitForm& wait, std::vector<Register> results,
                       const std::vector<Register>& sources) {
  basic_block().detail = code_.function.waits.size();
  code_.function.waits.push_back(wait);
  return terminate(Terminator::kWait, std::move(results), sources);
}

void Builder::emit_copy(Register to, Register from) {
  Op& op = emit(to.storage == Storage::kWide ? copy_wide : copy_narrow, {to}, {from});
  op.is_copy = true;
  op.taint_flow = TaintFlow::kCopy;
}

// Computes an operand ahead of the instruction, in all its lanes whatever the guard says.
Register Builder::prepare(alu::WarpFunction body, Storage storage,
                          const std::vector<Register>& sources, std::int64_t displacement) {
  const Register result = scratch(storage);
  Op& op = emit(body, {result}, sources);
  op.guarded = false;
  op.execute = body;
  op.taint_flow = TaintFlow::kCopy;
  op.displacement = displacement;
  return result;
}

}  // namespace warpbook::sim::engine
