// Finds accumulators that are touched between a wgmma and its wait.
//
// A mere copy is no use of one: nvcc makes copies at the ends of loops, and ptxas removes them. The
// copy is in flight too, until the same wait.
#pragma once

#include "sim/execute/state.h"

namespace warpbook::sim::engine {

// After a wgmma has been issued.
void mark_in_flight(Warp& warp, const Op& op);
// Before an ordinary Op, while `warp.shadow` is held.
void follow_accumulators(Warp& warp, const Op& op, LaneMask active);
// Before an instruction that reads `sources`.
void check_not_in_flight(Warp& warp, const Op& op, std::span<const Register> sources);

}  // namespace warpbook::sim::engine
