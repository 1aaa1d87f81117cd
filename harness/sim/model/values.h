// What a compiler can prove about the values in a kernel's registers.
#pragma once

#include "sim/core/observer.h"

namespace warpbook::sim::model {

struct Value {
  bool operator==(const Value&) const = default;

  Variation variation = Variation::kFixed;
  int zero_bits = 4;  // Low bits that are always 0. No access is wider than 2^4 bytes.
};

// By ValueId. Starts from the strongest claim about each, and weakens it until every instruction
// keeps it true.
std::vector<Value> infer_values(const LaunchInfo& launch);

}  // namespace warpbook::sim::model
