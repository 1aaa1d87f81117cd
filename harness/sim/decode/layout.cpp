#include "sim/decode/layout.h"

#include <algorithm>

#include "sim/decode/address.h"
#include "sim/decode/limits.h"
#include "sim/decode/symbols.h"

namespace warpbook::sim::engine {

std::uint32_t append_variable(const ptx::Variable& variable, std::uint32_t& used,
                              std::uint64_t limit) {
  const std::uint64_t alignment = std::max(variable.alignment, 1U);
  const std::uint64_t offset = (used + alignment - 1) / alignment * alignment;
  if (variable.size > limit || offset + variable.size > limit) {
    throw Unsupported(declared_name(variable.name) + ", which does not fit in " +
                      std::to_string(limit) + " bytes");
  }
  used = offset + variable.size;
  return offset;
}

Register Layout::fresh(Storage storage) {
  const Register result{program_.register_bytes, storage, full_bits(storage)};
  program_.register_bytes += bytes_of(storage);
  if (program_.register_bytes > kMaxRegisterBytes)
    throw Unsupported("registers that take over 16 MiB a warp");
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
    program_.dynamic_shared_alignment =
        std::clamp(variable.alignment, program_.dynamic_shared_alignment, kMaxSharedBytes);
    // All extern arrays are one and the same.
    program_.extern_arrays.emplace_back(variable.name, value_named(variable.name));
    const auto dynamic = std::ranges::find(cells, true, &SharedCell::is_dynamic);
    if (dynamic != cells.end()) return entry->second = dynamic->address;
  }
  if (cells.size() + 1 >= kMaxSharedVariables) throw Unsupported("over 1,022 shared variables");
  // Cell 0 stays empty, for null pointers.
  SharedCell cell{variable.name, middle_of_shared_cell(cells.size() + 1), 0, 0, variable.is_extern};
  if (!variable.is_extern) {
    cell.offset = append_variable(variable, program_.info.static_shared_bytes, kMaxSharedBytes);
    cell.address += cell.offset;
    cell.size = variable.size;
  }
  cells.push_back(cell);
  return entry->second = cell.address;
}

bool Layout::is_dynamic_shared(std::uint64_t address) const {
  return std::ranges::any_of(program_.shared, [&](const SharedCell& cell) {
    return cell.is_dynamic && cell.address == address;
  });
}

void Layout::place_dynamic_shared() {
  const std::uint32_t alignment = program_.dynamic_shared_alignment;
  for (SharedCell& cell : program_.shared) {
    if (!cell.is_dynamic) continue;
    cell.offset = (program_.info.static_shared_bytes + alignment - 1) / alignment * alignment;
    cell.address += cell.offset;
    program_.dynamic_shared_offset = cell.offset;
  }
}

ValueId Layout::value_named(const std::string& name) {
  const auto [entry, is_new] = values_.try_emplace(name, static_cast<ValueId>(values_.size()));
  if (is_new) program_.values.push_back(Variation::kFixed);
  return entry->second;
}

}  // namespace warpbook::sim::engine
