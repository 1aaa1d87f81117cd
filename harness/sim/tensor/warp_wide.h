// Instructions that all 32 lanes of a warp must execute together: PTX calls them .sync.aligned.
#pragma once

#include "sim/tensor/state.h"

namespace warpbook::sim::engine {

// Whether the rest of the warp has joined `lanes` at `op`. Ends the launch if it never will.
bool is_warp_complete(Warp& warp, const Op& op, LaneMask lanes);
// Whether `lanes` are the first of a complete warp to go on. They execute `op` for all.
bool executes_for_warp(Warp& warp, const Op& op, LaneMask lanes);

// The terminator of an instruction that waits for nothing but its lanes.
template <void (*kExecute)(Warp&, const Op&)>
inline constexpr WaitForm kWarpWide{is_warp_complete, [](Warp& warp, const Op& op, LaneMask lanes) {
                                      if (executes_for_warp(warp, op, lanes)) kExecute(warp, op);
                                    }};

// The value of an operand that the lanes must agree on. Ends the launch if they do not.
std::uint64_t common_value(Warp& warp, const Op& op, const Register& reg, const char* argument);

// Starts a finding about a matrix instruction, whose first site is that instruction.
Finding* report_matrix(Warp& warp, const Op& op, FindingType type, int lane = 0);

}  // namespace warpbook::sim::engine
