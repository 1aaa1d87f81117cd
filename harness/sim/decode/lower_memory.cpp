// Lowers loads, stores, atomics, texture reads and fences.
#include <algorithm>

#include "sim/decode/decode.h"
#include "sim/execute/operations.h"

namespace warpbook::sim::engine {
namespace {

constexpr int kMaxAccessBytes = 16;

// Hints for caches, and spaces whose addresses are generic already.
bool changes_nothing(std::string_view modifier) {
  constexpr std::array<std::string_view, 13> kWords = {"global", "local", "const", "weak", "nc",
                                                       "ca",     "cg",    "cs",    "lu",   "wb",
                                                       "wt",     "mmio",  "noftz"};
  return std::ranges::find(kWords, modifier) != kWords.end() || modifier.starts_with("L1::") ||
         modifier.starts_with("L2::");
}

std::optional<Scope> scope_named(std::string_view modifier) {
  if (modifier == "cta") return Scope::kBlock;
  if (modifier == "gpu" || modifier == "gl") return Scope::kDevice;
  if (modifier == "sys") return Scope::kSystem;
  return std::nullopt;
}

std::optional<Ordering> ordering_named(std::string_view modifier) {
  if (modifier == "volatile" || modifier == "cv") return Ordering::kVolatile;
  if (modifier == "relaxed") return Ordering::kRelaxed;
  if (modifier == "acquire") return Ordering::kAcquire;
  if (modifier == "release") return Ordering::kRelease;
  if (modifier == "acq_rel") return Ordering::kAcquireRelease;
  return std::nullopt;
}

struct Access {
  Op op;  // Has the form and the displacement.
  std::string_view type;
  Storage storage = Storage::kNarrow;
};

// The ALU judges the other modifiers of an atomic.
Access read_modifiers(const ptx::Instruction& instruction, bool is_atomic) {
  Access access;
  MemoryForm& form = access.op.memory;
  if (is_atomic) form.ordering = Ordering::kRelaxed;
  for (const std::string& modifier : instruction.modifiers) {
    if (modifier == "shared" || modifier == "shared::cta") {
      form.addressing = Addressing::kShared;
    } else if (modifier.starts_with("param")) {
      form.is_parameter = true;
    } else if (modifier == "v2" || modifier == "v4") {
      form.elements = modifier[1] - '0';
    } else if (const std::optional<Scope> scope = scope_named(modifier)) {
      form.scope = *scope;
    } else if (const std::optional<Ordering> ordering = ordering_named(modifier)) {
      form.ordering = *ordering;
    } else if (bits_of(modifier) >= 8) {
      access.type = modifier;
    } else if (!changes_nothing(modifier) && (!is_atomic || modifier.ends_with("cluster"))) {
      throw Unsupported("");
    }
  }
  const int bits = bits_of(access.type);
  if ((bits != 8 && bits != 16 && bits != 32 && bits != 64) ||
      bits / 8 * form.elements > kMaxAccessBytes) {
    throw Unsupported("");
  }
  access.storage = storage_for(bits);
  form.element_bytes = bits / 8;
  form.is_signed = access.type.starts_with('s');
  return access;
}

Op& emit_access(Builder& builder, const Access& access, alu::WarpFunction body,
                std::span<const Register> results, std::span<const Register> sources) {
  Op& op = builder.emit(body, results, sources);
  op.displacement = access.op.displacement;
  op.memory = access.op.memory;
  const Register& value = results.empty() ? sources.back() : results.front();
  op.memory.fills_register =
      op.memory.elements == 1 && op.memory.element_bytes * kWarpSize == bytes_of(value.storage);
  return op;
}

std::span<const ptx::Operand> elements_of(const ptx::Operand& operand, const MemoryForm& form) {
  if (items_of(operand).size() != form.elements) throw Unsupported("a vector of another length");
  return items_of(operand);
}

bool lower_parameter_load(Builder& builder, const ptx::Operand& address, const MemoryForm& form,
                          const std::vector<Register>& results) {
  std::vector<Register> values;
  for (const Register& result : results) {
    const int skip = static_cast<int>(values.size()) * form.element_bytes;
    const std::optional<Register> value =
        builder.kernel_parameter(address, skip, form.element_bytes, form.is_signed, result.storage);
    if (!value) return false;
    values.push_back(*value);
  }
  for (std::size_t i = 0; i < results.size(); ++i) builder.emit_copy(results[i], values[i]);
  return true;
}

void lower_load(Builder& builder, const ptx::Instruction& instruction) {
  Access access = read_modifiers(instruction, false);
  const MemoryForm& form = access.op.memory;
  std::vector<Register> results;
  for (const ptx::Operand& item : elements_of(operand_at(instruction, 0), form)) {
    results.push_back(builder.destination(item, access.storage));
  }
  const ptx::Operand& address = operand_at(instruction, 1);
  if (form.is_parameter && lower_parameter_load(builder, address, form, results)) return;
  const Register base = builder.base(address, access.op);
  emit_access(builder, access, load_of(form.element_bytes * form.elements), results, {&base, 1});
}

void lower_store(Builder& builder, const ptx::Instruction& instruction) {
  Access access = read_modifiers(instruction, false);
  const MemoryForm& form = access.op.memory;
  std::vector<Register> sources{builder.base(operand_at(instruction, 0), access.op)};
  for (const ptx::Operand& item : elements_of(operand_at(instruction, 1), form)) {
    sources.push_back(builder.source(item, access.storage, access.type));
  }
  emit_access(builder, access, store_of(form.element_bytes * form.elements), {}, sources);
}

void lower_atomic(Builder& builder, const ptx::Instruction& instruction) {
  Access access = read_modifiers(instruction, true);
  MemoryForm& form = access.op.memory;
  if (form.elements != 1 || form.element_bytes == 1) throw Unsupported("");
  form.global_atomic = alu::select_atomic(instruction, false);
  form.shared_atomic = alu::select_atomic(instruction, true);
  Atomic kind = instruction.has("exch") ? Atomic::kExchange : Atomic::kUpdate;
  if (instruction.has("cas")) kind = Atomic::kCompareAndSwap;

  std::size_t next = 0;
  Register result{kDiscardAt, access.storage};
  if (instruction.opcode == "atom") {
    result = builder.destination(operand_at(instruction, next++), access.storage);
  }
  std::vector<Register> sources{builder.base(operand_at(instruction, next++), access.op)};
  for (int i = 0; i < (kind == Atomic::kCompareAndSwap ? 2 : 1); ++i) {
    sources.push_back(builder.source(operand_at(instruction, next++), access.storage, access.type));
  }
  emit_access(builder, access, atomic, {&result, 1}, sources).operands.mode =
      static_cast<std::uint32_t>(kind);
}

void lower_texture(Builder& builder, const ptx::Instruction& instruction) {
  const std::vector<std::string>& words = instruction.modifiers;
  if (words.size() != 4 || (words[0] != "1d" && words[0] != "2d" && words[0] != "3d") ||
      words[1] != "v4" || bits_of(words[2]) != 32 || instruction.operands.size() != 2) {
    throw Unsupported("");
  }
  const std::size_t dimensions = words[0][0] - '0';
  const ptx::Operand& address = instruction.operands[1];
  const std::span<const ptx::Operand> coordinates =
      address.items.size() == 1 ? items_of(address.items[0]) : std::span(address.items);
  if (coordinates.size() < dimensions || items_of(instruction.operands[0]).size() != 4) {
    throw Unsupported("these operands");
  }
  std::vector<Register> results;
  for (const ptx::Operand& item : items_of(instruction.operands[0])) {
    results.push_back(builder.exact_destination(item, Storage::kNarrow));
  }
  Op unused;
  std::vector<Register> sources{builder.base(address, unused)};
  for (const ptx::Operand& coordinate : coordinates.first(dimensions)) {
    sources.push_back(builder.source(coordinate, Storage::kNarrow, words[3]));
  }
  builder.emit(read_texture, results, sources).operands.mode = words[3] == "s32" ? 1 : 0;
}

void lower_fence(Builder& builder, const ptx::Instruction& instruction) {
  for (const std::string& modifier : instruction.modifiers) {
    if (const std::optional<Scope> scope = scope_named(modifier)) {
      builder.emit(fence, {}, {}).memory.scope = *scope;
      return;
    }
  }
  throw Unsupported("");
}

}  // namespace

bool lower_memory(Builder& builder, const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "ld" || opcode == "ldu") {
    lower_load(builder, instruction);
  } else if (opcode == "st") {
    lower_store(builder, instruction);
  } else if (opcode == "atom" || opcode == "red") {
    lower_atomic(builder, instruction);
  } else if (opcode == "tex") {
    lower_texture(builder, instruction);
  } else if (opcode == "membar" || opcode == "fence") {
    lower_fence(builder, instruction);
  } else {
    return opcode == "prefetch" || opcode == "prefetchu";  // Hints, which cannot fail.
  }
  return true;
}

}  // namespace warpbook::sim::engine
