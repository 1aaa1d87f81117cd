// The rarer work of loads and stores: packing vectors, and following undefined bits.
#pragma once

#include "sim/execute/resolve.h"

namespace warpbook::sim::engine {

// In `packed`, each lane's elements follow one another as they do in memory.
void pack(const Warp& warp, const Op& op, LaneMask lanes, std::byte* packed);
void unpack(const Warp& warp, const Op& op, LaneMask lanes, const std::byte* packed);

// Marks the undefined bits that a load brought into its results.
void shadow_load(Warp& warp, const Op& op, const Part& part);
// Marks or reports the undefined bits that a store took from its sources.
void shadow_store(Warp& warp, const Op& op, const Part& part);

// Of the `size` bytes from `first`.
std::uint64_t undefined_bits(const std::uint8_t* first, int size);
// Why the bits `undefined`, counted from `offset`, are so.
Taint taint_in_memory(const Warp& warp, int lane, std::uint32_t pc, MemorySpace space,
                      const Allocation* allocation, std::uint64_t offset, std::uint64_t undefined);

}  // namespace warpbook::sim::engine
