#include <algorithm>
#include <bit>
#include <charconv>

#include "sim/decode/address.h"
#include "sim/decode/decode.h"
#include "sim/decode/limits.h"
#include "sim/execute/operations.h"

namespace warpbook::sim::engine {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::uint8_t full_bits(Storage storage) {
  if (storage == Storage::kPredicate) return 1;
  return storage == Storage::kWide ? 64 : 32;
}

// Appends `variable` to an area that has `used` bytes so far.
std::uint32_t place(const ptx::Variable& variable, std::uint32_t& used, std::uint64_t limit) {
  const std::uint64_t alignment = std::max(variable.alignment, 1U);
  const std::uint64_t offset = (used + alignment - 1) / alignment * alignment;
  if (variable.size > limit || offset + variable.size > limit) {
    throw Unsupported(declared_name(variable.name) + ", which does not fit in " +
                      std::to_string(limit) + " bytes");
  }
  used = offset + variable.size;
  return offset;
}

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

Register Layout::fresh(Storage storage) {
  const Register result{program_.register_bytes, storage, full_bits(storage)};
  program_.register_bytes += bytes_of(storage);
  if (program_.register_bytes > kMaxRegisterBytes) throw Unsupported("so many registers");
  return result;
}

Register Layout::invariant(const Invariant& invariant) {
  const auto [entry, is_new] = program_.invariants.try_emplace(invariant);
  if (is_new) entry->second = fresh(invariant.storage).at;
  return {entry->second, invariant.storage, full_bits(invariant.storage)};
}

Register Layout::temporary(Storage storage, std::size_t index) {
  std::vector<Register>& pool = temporaries_.at(static_cast<std::size_t>(storage));
  while (pool.size() <= index) pool.push_back(fresh(storage));
  return pool[index];
}

std::uint32_t Layout::shared_address(const ptx::Variable& variable) {
  const auto [entry, is_new] = shared_addresses_.try_emplace(&variable);
  if (!is_new) return entry->second;
  std::vector<SharedCell>& cells = program_.shared;
  if (variable.is_extern) {
    // All extern arrays are one and the same.
    const auto dynamic = std::ranges::find(cells, true, &SharedCell::is_dynamic);
    if (dynamic != cells.end()) return entry->second = dynamic->address;
  }
  if (cells.size() + 1 >= kMaxSharedVariables) throw Unsupported("so many shared variables");
  // Cell 0 stays empty, for null pointers.
  SharedCell cell{variable.name, middle_of_shared_cell(cells.size() + 1), 0, 0, variable.is_extern};
  if (!variable.is_extern) {
    cell.offset = place(variable, program_.info.static_shared_bytes, kMaxSharedBytes);
    cell.address += cell.offset;
    cell.size = variable.size;
  }
  cells.push_back(cell);
  return entry->second = cell.address;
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
    const Slice slice{place(parameter, program.parameter_bytes, kMaxParameterBytes),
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
  const std::uint32_t offset = place(variable, code_.function.parameter_bytes, kMaxStackBytes);
  return parameters_[variable.name] = {offset, static_cast<std::uint32_t>(variable.size)};
}

void Builder::declare(const ptx::Variable& variable) {
  if (variable.space == ptx::Space::kParam) {
    declare_parameter(variable);
  } else if (variable.space == ptx::Space::kLocal) {
    locals_[variable.name] = place(variable, code_.function.local_bytes, kMaxStackBytes);
  } else {
    if (variable.space == ptx::Space::kShared) layout_.shared_address(variable);
    declarations_[variable.count > 0 ? variable.name + '<' : variable.name] = &variable;
  }
}

void Builder::begin(const ptx::Instruction& instruction, std::uint32_t pc) {
  instruction_ = &instruction;
  pc_ = pc;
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
  static const std::map<std::string_view, Special> kSpecials = {
      {"%tid", Special::kThread},
      {"%ntid", Special::kBlockSize},
      {"%ctaid", Special::kBlock},
      {"%nctaid", Special::kGridSize},
      {"%laneid", Special::kLane},
      {"%warpid", Special::kWarp},
      {"%smid", Special::kSm},
      {"%lanemask_lt", Special::kLanesBelow},
      {"%lanemask_le", Special::kLanesUpTo},
      {"%lanemask_gt", Special::kLanesAbove},
      {"%lanemask_ge", Special::kLanesFrom},
      {"%lanemask_eq", Special::kOwnLane},
      {"%dynamic_smem_size", Special::kDynamicSharedBytes},
      {"%total_smem_size", Special::kSharedBytes},
      {"%envreg1", Special::kWorkspaceHigh},
      {"%envreg2", Special::kWorkspaceLow},
  };
  if (name == "%nsmid") return constant(storage, layout_.gpu().sms);
  if (name == "%nwarpid") return constant(storage, layout_.gpu().max_warps_per_sm);
  if (name == "%clock" || name == "%clock64" || name == "%globaltimer") {
    return prepare(read_clock, storage, {});
  }
  const std::size_t dot = name.find('.');
  const auto found = kSpecials.find(std::string_view(name).substr(0, dot));
  const int axis = dot == std::string::npos ? 0 : name.back() - 'x';
  if (found == kSpecials.end() || axis < 0 || axis > 2) return std::nullopt;
  if (found->second == Special::kWorkspaceLow) layout_.program().uses_workspace = true;
  return layout_.invariant(
      {Invariant::Kind::kSpecial, storage, static_cast<std::uint64_t>(found->second), axis});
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
    return constant(storage, *address + operand.offset);
  }
  throw Unsupported("the name " + operand.name);
}

Register Builder::source(const ptx::Operand& operand, Storage storage, std::string_view type) {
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

Register Builder::destination(const ptx::Operand& operand, Storage fallback) {
  if (operand.name == "_") return {kDiscardAt, fallback, full_bits(fallback)};
  const std::optional<Register> found = declared(operand.name);
  if (!found || operand.kind != Kind::kName ||
      (found->storage == Storage::kPredicate) != (fallback == Storage::kPredicate)) {
    throw Unsupported("the destination " + operand.name);
  }
  return *found;
}

Register Builder::exact_destination(const ptx::Operand& operand, Storage storage) {
  const Register result = destination(operand, storage);
  if (result.storage != storage) throw Unsupported("a destination of another width");
  return result;
}

Register Builder::base(const ptx::Operand& address, Op& op) {
  if (address.kind != Kind::kAddress) throw Unsupported("an address without brackets");
  const bool is_shared = op.memory.addressing == Addressing::kShared;
  const Storage storage = is_shared ? Storage::kNarrow : Storage::kWide;
  op.displacement = address.offset;
  if (address.name.empty()) return constant(storage, 0);
  if (const auto offset = frame_offset(address.name); offset && !is_shared) {
    op.displacement = static_cast<std::int64_t>(*offset + address.offset);
    return kFramePointer;
  }
  ptx::Operand name;
  name.name = address.name;
  return named_source(name, storage);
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

Op& Builder::emit(alu::WarpFunction body, std::span<const Register> results,
                  std::span<const Register> sources) {
  Op op;
  if (results.size() + sources.size() > op.registers.size()) throw Unsupported("so many operands");
  op.pc = pc_;
  op.execute = op.body = body;
  std::ranges::copy(sources, std::ranges::copy(results, op.registers.begin()).out);
  op.destinations = results.size();
  op.count = results.size() + sources.size();
  if (instruction_->guard) {
    const std::optional<Register> guard = declared(instruction_->guard->name);
    if (!guard || guard->storage != Storage::kPredicate) throw Unsupported("this guard");
    op.guarded = true;
    op.guard = *guard;
    op.guard_negated = instruction_->guard->negated;
    op.execute = apply_guard;
  }
  return code_.ops.emplace_back(op);
}

Op& Builder::emit(alu::WarpFunction body, std::initializer_list<Register> results,
                  std::initializer_list<Register> sources) {
  return emit(body, std::span(results.begin(), results.size()),
              std::span(sources.begin(), sources.size()));
}

void Builder::emit_copy(Register to, Register from) {
  Op& op = emit(to.storage == Storage::kWide ? copy_wide : copy_narrow, {to}, {from});
  op.is_copy = true;
  op.taint_flow = TaintFlow::kCopy;
}

// Computes an operand ahead of the instruction, in all its lanes whatever the guard says.
Register Builder::prepare(alu::WarpFunction body, Storage storage,
                          std::initializer_list<Register> sources, std::int64_t displacement) {
  const Register result = scratch(storage);
  Op& op = emit(body, {result}, sources);
  op.guarded = false;
  op.execute = body;
  op.taint_flow = TaintFlow::kCopy;
  op.displacement = displacement;
  return result;
}

}  // namespace warpbook::sim::engine
