#include "sim/decode/local_arrays.h"

#include <algorithm>
#include <set>

#include "sim/decode/address.h"

namespace warpbook::sim::engine {
namespace {

std::optional<std::uint64_t> offset_in_depot(const ptx::Instruction& instruction) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  if (instruction.opcode != "add" || operands.size() != 3 ||
      (operands[1].name != "%SP" && operands[1].name != "%SPL") ||
      operands[2].kind != ptx::Operand::Kind::kInteger) {
    return std::nullopt;
  }
  return operands[2].bits;
}

}  // namespace

std::vector<Slice> find_local_arrays(const ptx::Function& function) {
  const auto depot =
      std::ranges::find(function.variables, ptx::Space::kLocal, &ptx::Variable::space);
  if (depot == function.variables.end() || !depot->name.starts_with("__local_depot")) return {};
  std::set<std::uint32_t> starts;
  for (const ptx::Instruction& instruction : function.body) {
    const std::optional<std::uint64_t> offset = offset_in_depot(instruction);
    if (offset && *offset < depot->size) starts.insert(*offset);
  }
  std::vector<Slice> arrays;
  for (auto start = starts.begin(); start != starts.end() && arrays.size() < kMaxLocalArrays;) {
    const std::uint32_t first = *start++;
    const std::uint32_t end = start != starts.end() ? *start : depot->size;
    arrays.push_back({first, end - first});
  }
  return arrays;
}

std::optional<ptx::Instruction> set_apart(const ptx::Instruction& instruction,
                                          const std::vector<Slice>& arrays) {
  const std::optional<std::uint64_t> offset = offset_in_depot(instruction);
  if (!offset) return std::nullopt;
  const auto array = std::ranges::find(arrays, *offset, &Slice::offset);
  if (array == arrays.end()) return std::nullopt;
  ptx::Instruction moved = instruction;
  moved.operands[2].bits += (array - arrays.begin() + 1) * kLocalArrayStride;
  return moved;
}

}  // namespace warpbook::sim::engine
