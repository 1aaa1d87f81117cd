// Whether a call that ran only a sample of its blocks can be trusted to be right.
#pragma once

#include <map>
#include <optional>

#include "protocol/report.h"

namespace warpbook {

// What the problem made of the outputs that a sample left.
struct SampleCheck {
  struct Output {
    double bytes = 0;
    double compared_share = 0;  // Of its elements; nothing wrote the others.
    bool was_poison = true;     // So every element needs a store.
  };
  std::map<std::string, Output> outputs;
  std::optional<records::Finding> mismatch;
  double needed_multiply_adds = 0;
};

// If so, the sample does not show that the call is right, though it may be.
bool is_in_doubt(const SampleCheck& check, const records::Report& report);

// What is wrong whatever the blocks that were left out would do.
std::optional<records::Finding> certain_mistake(const SampleCheck& check,
                                                const records::Report& report);

}  // namespace warpbook
