#include "sim/decode/symbols.h"

#include <cstdlib>
#include <cstring>
#include <set>

#include "sim/decode/address.h"

namespace warpbook::sim::engine {
namespace {

constexpr std::uint64_t kFunctionSpacing = 16;

bool is_in_device_memory(const ptx::Variable& variable) {
  return variable.space == ptx::Space::kGlobal || variable.space == ptx::Space::kConst;
}

MemoryKind kind_of(const ptx::Variable& variable) {
  if (variable.is_managed) return MemoryKind::kManaged;
  return variable.space == ptx::Space::kConst ? MemoryKind::kConstant : MemoryKind::kVariable;
}

}  // namespace

Symbols::Symbols(const ptx::Module& module, DeviceMemory& memory, int device) : module_(module) {
  for (const ptx::Function& function : module.functions) {
    if (function.has_body || !functions_.contains(function.name)) {
      functions_[function.name] = &function;
    }
  }
  std::vector<const ptx::Variable*> allocated;
  for (const ptx::Variable& variable : module.variables) {
    if (!is_in_device_memory(variable) || variable.is_extern) continue;
    Allocation* allocation =
        memory.allocate(kind_of(variable), device, std::max<std::uint64_t>(variable.size, 1));
    if (allocation == nullptr) {
      throw Unsupported("the variable " + declared_name(variable.name) + ", whose " +
                        std::to_string(variable.size) + " bytes do not fit the simulated device");
    }
    allocation->name = declared_name(variable.name);
    variables_[variable.name] = allocation;
    allocated.push_back(&variable);
  }
  for (const ptx::Variable* variable : allocated) initialise(*variable);
}

void Symbols::initialise(const ptx::Variable& variable) {
  const Allocation& allocation = *variables_.at(variable.name);
  std::memset(allocation.bytes, 0, allocation.size);
  if (allocation.defined != nullptr) std::memset(allocation.defined, 0xff, allocation.size);
  if (!variable.initial.empty()) {
    std::memcpy(allocation.bytes, variable.initial.data(),
                std::min<std::uint64_t>(variable.initial.size(), allocation.size));
  }
  for (const ptx::Relocation& relocation : variable.relocations) {
    const std::optional<std::uint64_t> target = address(relocation.symbol);
    const std::uint64_t width = relocation.byte < 0 ? 8 : 1;
    if (!target || relocation.at > allocation.size || allocation.size - relocation.at < width) {
      throw Unsupported("the address of " + relocation.symbol + " in an initialiser");
    }
    std::uint64_t value = *target + relocation.addend;
    if (relocation.byte >= 0) value >>= 8 * (relocation.byte % 8);
    std::memcpy(allocation.bytes + relocation.at, &value, width);
  }
}

Allocation* Symbols::variable(const std::string& name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? nullptr : found->second;
}

const ptx::Variable* Symbols::shared_variable(const std::string& name) const {
  for (const ptx::Variable& variable : module_.variables) {
    if (variable.space == ptx::Space::kShared && variable.name == name) return &variable;
  }
  return nullptr;
}

const ptx::Function* Symbols::function(const std::string& name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second;
}

const ptx::Function* Symbols::function_at(std::uint64_t address) const {
  const std::uint64_t offset = address - base_of(Window::kCode);
  const std::uint64_t index = offset / kFunctionSpacing;
  if (offset % kFunctionSpacing != 0 || index >= module_.functions.size()) return nullptr;
  return &module_.functions[index];
}

std::optional<std::uint64_t> Symbols::address(const std::string& name) const {
  if (const Allocation* allocation = variable(name)) return allocation->base;
  if (const ptx::Function* found = function(name)) {
    return base_of(Window::kCode) + (found - module_.functions.data()) * kFunctionSpacing;
  }
  return std::nullopt;
}

std::vector<const ptx::Function*> Symbols::pointed_to_functions() const {
  std::set<const ptx::Function*> found;
  const auto consider = [&](const std::string& name) {
    const ptx::Function* candidate = function(name);
    if (candidate != nullptr && candidate->has_body && !candidate->is_kernel) {
      found.insert(candidate);
    }
  };
  for (const ptx::Variable& variable : module_.variables) {
    for (const ptx::Relocation& relocation : variable.relocations) consider(relocation.symbol);
  }
  for (const ptx::Function& function : module_.functions) {
    for (const ptx::Instruction& instruction : function.body) {
      if (instruction.opcode == "call") continue;
      for (const ptx::Operand& operand : instruction.operands) consider(operand.name);
    }
  }
  return {found.begin(), found.end()};
}

std::string declared_name(const std::string& mangled) {
  const std::string name = demangled(mangled);
  const std::size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

}  // namespace warpbook::sim::engine
