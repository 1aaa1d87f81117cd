// Gives each of a function's local arrays bounds of its own.
//
// nvcc packs them all into one variable, the depot, and takes the address of each by adding its
// offset to %SP or %SPL. Those offsets show where one ends and the next begins.
#pragma once

#include "sim/decode/program.h"
#include "sim/ptx/module.h"

namespace warpbook::sim::engine {

// In the order of their offsets. Each includes the padding that follows it.
std::vector<Slice> find_local_arrays(const ptx::Function& function);

// If the instruction takes the address of `arrays[k]`: one that gives an address (k + 1) *
// kLocalArrayStride higher. An index that runs off the array then lands in empty space.
std::optional<ptx::Instruction> set_apart(const ptx::Instruction& instruction,
                                          const std::vector<Slice>& arrays);

}  // namespace warpbook::sim::engine
