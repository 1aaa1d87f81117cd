#include "sim/model/values.h"

#include <algorithm>
#include <bit>

namespace warpbook::sim::model {
namespace {

int zero_bits_of_result(const ptx::Instruction& source, const Step& step,
                        const std::vector<Value>& values) {
  std::array<int, 3> bits{};
  std::size_t next_read = 0;
  for (std::size_t k = 1; k < std::min<std::size_t>(4, source.operands.size()); ++k) {
    const ptx::Operand& operand = source.operands[k];
    if (operand.kind == ptx::Operand::Kind::kInteger) {
      bits[k - 1] = std::countr_zero(operand.bits);
    } else if (operand.kind == ptx::Operand::Kind::kName && next_read < step.reads.size()) {
      bits[k - 1] = values[step.reads[next_read++]].zero_bits;
    } else {
      return 0;
    }
  }
  const std::string& opcode = source.opcode;
  if (opcode == "mov" || opcode == "cvt" || opcode == "cvta") return bits[0];
  if (opcode == "add" || opcode == "sub" || opcode == "or" || opcode == "selp") {
    return std::min(bits[0], bits[1]);
  }
  if (opcode == "and") return std::max(bits[0], bits[1]);
  if (opcode == "shl") return bits[0] + static_cast<int>(source.operands.back().bits % 64);
  if (opcode == "mul" && !source.has("hi")) return bits[0] + bits[1];
  if (opcode == "mad" && !source.has("hi")) return std::min(bits[0] + bits[1], bits[2]);
  return 0;
}

Variation least_variation(const ptx::Instruction& source, const Step& step) {
  if (step.role == Role::kAtomic || source.has("local")) return Variation::kVarying;
  const bool computed = step.role == Role::kArithmetic && source.opcode != "ld";
  return computed ? Variation::kFixed : Variation::kUniform;
}

}  // namespace

Value Value::of_name(std::string_view name) {
  if (name.starts_with("%tid") || name.starts_with("%lane")) return {Variation::kVarying, 0};
  const bool special = name.starts_with('%') && name.find("id") != std::string_view::npos;
  return special ? Value{Variation::kUniform, 0} : Value{};
}

void infer_values(std::span<const InstructionInfo> instructions, const std::vector<Step>& steps,
                  std::vector<Value>& values) {
  std::vector<int> writers(values.size());
  for (const Step& step : steps) {
    for (const int result : step.writes) {
      if (++writers[result] == 2) values[result].variation = Variation::kCounter;
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t pc = 0; pc < steps.size(); ++pc) {
      const Step& step = steps[pc];
      if (step.writes.empty()) continue;
      const ptx::Instruction& source = *instructions[pc].source;
      Variation variation = least_variation(source, step);
      for (const int read : step.reads) variation = std::max(variation, values[read].variation);
      const int zero_bits = zero_bits_of_result(source, step, values);
      for (const int result : step.writes) {
        Value& value = values[result];
        const Value weaker{std::max(value.variation, variation),
                           std::min(value.zero_bits, zero_bits)};
        changed |= weaker != value;
        value = weaker;
      }
    }
  }
}

}  // namespace warpbook::sim::model
