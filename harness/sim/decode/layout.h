// Hands out what all the functions of a program share: registers, shared memory and ValueIds.
#pragma once

#include <unordered_map>

#include "sim/decode/program.h"

namespace warpbook::sim::engine {

// Appends `variable` to an area that has `used` bytes so far, and returns its offset.
std::uint32_t append_variable(const ptx::Variable& variable, std::uint32_t& used,
                              std::uint64_t limit);

class Layout {
 public:
  explicit Layout(Program& program) : program_(program) {}

  Program& program() { return program_; }
  Register fresh(Storage storage);
  Register invariant(const Invariant& invariant);
  // Values that die within their basic block reuse these few, to spare the CPU's cache.
  Register temporary(Storage storage, std::size_t index);
  std::uint32_t shared_address(const ptx::Variable& variable);
  bool is_dynamic_shared(std::uint64_t address) const;
  // Once all the static variables are known. It follows them, as on a GPU.
  void place_dynamic_shared();
  ValueId value_named(const std::string& name);

 private:
  Program& program_;
  std::array<std::vector<Register>, 3> temporaries_;  // By Storage.
  std::map<const ptx::Variable*, std::uint32_t> shared_addresses_;
  std::unordered_map<std::string, ValueId> values_;
};

}  // namespace warpbook::sim::engine
