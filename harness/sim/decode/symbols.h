// A module's variables and functions, with their addresses on one device.
#pragma once

#include "protocol/demangle.h"
#include "sim/core/memory.h"
#include "sim/ptx/module.h"

namespace warpbook::sim::engine {

class Symbols {
 public:
  // Allocates and initialises the global and constant variables.
  Symbols(const ptx::Module& module, DeviceMemory& memory, int device);

  const ptx::Module& module() const { return module_; }
  Allocation* variable(const std::string& name) const;
  const ptx::Variable* shared_variable(const std::string& name) const;
  const ptx::Function* function(const std::string& name) const;
  const ptx::Function* function_at(std::uint64_t address) const;
  // Of a function, or of a global or constant variable.
  std::optional<std::uint64_t> address(const std::string& name) const;
  // All that a function pointer can point to.
  std::vector<const ptx::Function*> pointed_to_functions() const;

 private:
  void initialise(const ptx::Variable& variable);

  const ptx::Module& module_;
  std::map<std::string, Allocation*> variables_;
  std::map<std::string, const ptx::Function*> functions_;
};

// As it was declared: "tile" for the mangled form of "blur(float*)::tile".
std::string declared_name(const std::string& mangled);

}  // namespace warpbook::sim::engine
