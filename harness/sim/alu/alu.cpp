#include "sim/alu/families.h"

namespace warpbook::sim::alu {
namespace {

const Family& definitions() {
  // Never destroyed, because a program may launch a kernel while it exits.
  static const Family& kAll = *[] {
    auto* all = new Family;
    // The integer family comes last: it takes the forms of shared opcodes that the others leave.
    for (const auto family :
         {move_family, comparison_family, conversion_family, logic_family, bit_field_family,
          half_family, float_family, carry_family, video_family, integer_family}) {
      for (const Definition& definition : family()) all->push_back(definition);
    }
    return all;
  }();
  return kAll;
}

}  // namespace

std::set<std::string_view> opcodes() {
  std::set<std::string_view> names;
  for (const Definition& definition : definitions()) names.insert(definition.opcode);
  return names;
}

std::optional<Operation> select(const ptx::Instruction& instruction) {
  Form form(instruction);
  for (const Definition& definition : definitions()) {
    if (!form.is(definition.opcode)) continue;
    if (definition.applies != nullptr && !definition.applies(form)) continue;
    form.traits = definition.traits;
    return definition.select(form);
  }
  return std::nullopt;
}

}  // namespace warpbook::sim::alu
