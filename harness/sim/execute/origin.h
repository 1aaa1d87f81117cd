// Traces an address that lies far from any buffer back to the pointer that it was computed from.
#pragma once

#include "sim/execute/state.h"

namespace warpbook::sim::engine {

// The buffer behind the load, store or atomic at `pc`, if its address comes from just one kernel
// parameter or variable. Otherwise null.
const Allocation* find_origin(const Warp& warp, std::uint32_t pc);

}  // namespace warpbook::sim::engine
