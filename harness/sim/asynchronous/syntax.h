// What the decode functions of the asynchronous instructions share.
#pragma once

#include <algorithm>

#include "sim/decode/builder.h"

namespace warpbook::sim::engine {

// Throws UnknownForm for any modifier but these, and those that only name a scope or advise a
// cache.
inline void allow_only(const ptx::Instruction& instruction,
                       std::initializer_list<std::string_view> words) {
  for (const std::string& modifier : instruction.modifiers) {
    if (modifier == "cta" || modifier == "cluster" || modifier.starts_with("L2::")) continue;
    if (std::ranges::find(words, modifier) == words.end()) throw ptx::UnknownForm(instruction);
  }
}

// The first that the instruction names.
inline StateSpace space_or_generic(const ptx::Instruction& instruction) {
  for (const std::string& modifier : instruction.modifiers) {
    if (const std::optional<StateSpace> space = space_named(modifier)) return *space;
  }
  return StateSpace::kGeneric;
}

inline InstructionInfo async_info(Cost cost, AsyncForm form) {
  InstructionInfo info(cost);
  info.async = form;
  return info;
}

}  // namespace warpbook::sim::engine
