// What a compiler can prove about the values in a kernel's registers.
#pragma once

#include "sim/model/code.h"

namespace warpbook::sim::model {

// From the best known to the least.
enum class Variation {
  kFixed,    // Made of numbers and variables' addresses.
  kCounter,  // The same, but stepped by a loop.
  kUniform,  // Equal in all lanes of a warp.
  kVarying,
};

struct Value {
  static constexpr int kWidest = 4;  // No access is wider than 2^4 bytes.

  static Value of_name(std::string_view name);
  bool operator==(const Value&) const = default;

  Variation variation = Variation::kFixed;
  int zero_bits = kWidest;  // Low bits that are always 0.
};

// Weakens `values`, which is by register number, until every instruction keeps it true.
void infer_values(std::span<const InstructionInfo> instructions, const std::vector<Step>& steps,
                  std::vector<Value>& values);

}  // namespace warpbook::sim::model
