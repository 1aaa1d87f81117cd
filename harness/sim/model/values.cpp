#include "sim/model/values.h"

#include <algorithm>
#include <bit>

namespace warpbook::sim::model {
namespace {

int zero_bits_of_result(const InstructionInfo& info, const std::vector<Value>& values) {
  std::array<int, 3> bits{};
  for (std::size_t k = 0; k < std::min(bits.size(), info.inputs.size()); ++k) {
    const Input& input = info.inputs[k];
    if (!input.integer && input.value == kNoValue) return 0;
    bits[k] = input.integer ? std::countr_zero(*input.integer) : values[input.value].zero_bits;
  }
  switch (info.computes) {
    case Operator::kMove:
      return bits[0];
    case Operator::kAdd:
    case Operator::kSubtract:
    case Operator::kOr:
    case Operator::kSelect:
      return std::min(bits[0], bits[1]);
    case Operator::kAnd:
      return std::max(bits[0], bits[1]);
    case Operator::kShiftLeft:
      return bits[0] + static_cast<int>(info.inputs.back().integer.value_or(0) % 64);
    case Operator::kMultiply:
      return bits[0] + bits[1];
    case Operator::kMultiplyAdd:
      return std::min(bits[0] + bits[1], bits[2]);
    case Operator::kCompare:
    case Operator::kOther:
      break;
  }
  return 0;
}

Variation variation_of_result(const InstructionInfo& info, const std::vector<Value>& values) {
  if (info.result_varies) return Variation::kVarying;
  // Only arithmetic can be worked out before the launch.
  Variation variation = info.is_arithmetic() ? Variation::kFixed : Variation::kUniform;
  for (const ValueId read : info.reads) variation = std::max(variation, values[read].variation);
  return variation;
}

}  // namespace

std::vector<Value> infer_values(const LaunchInfo& launch) {
  std::vector<Value> values(launch.values.size());
  for (std::size_t id = 0; id < values.size(); ++id) {
    if (launch.values[id] != Variation::kFixed) values[id] = {launch.values[id], 0};
  }
  std::vector<int> writers(values.size());
  for (const InstructionInfo& info : launch.instructions) {
    for (const ValueId result : info.writes) {
      if (++writers[result] == 2) values[result].variation = Variation::kCounter;
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (const InstructionInfo& info : launch.instructions) {
      if (info.writes.empty()) continue;
      const Variation variation = variation_of_result(info, values);
      const int zero_bits = zero_bits_of_result(info, values);
      for (const ValueId result : info.writes) {
        Value& value = values[result];
        const Value weaker{std::max(value.variation, variation),
                           std::min(value.zero_bits, zero_bits)};
        changed |= weaker != value;
        value = weaker;
      }
    }
  }
  return values;
}

}  // namespace warpbook::sim::model
