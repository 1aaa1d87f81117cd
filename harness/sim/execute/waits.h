// Instructions at which lanes wait for a condition: a phase of an mbarrier, say.
#pragma once

#include "sim/execute/state.h"

namespace warpbook::sim::engine {

// Why lanes wait for ever. One wait that is stuck holds up others, so only the worst are reported.
struct Deadlock {
  enum Blame : std::uint8_t { kBystander, kLikely, kCertain };
  Blame blame;
  Finding finding;
};

// These act on the paths of a warp that are at a Terminator::kWait.
void arrive_at_wait(Warp& warp);  // The last path.
bool complete_waits(Warp& warp);  // Whether any could go on.
// Whether the warp's other lanes should stay at their reconvergence points meanwhile.
bool holds_lanes_back(const Warp& warp);
// For a block in which nothing else can run. Whether any wait gave up.
bool time_out_waits(Block& block);
// For the first block of a cluster that can never go on.
void report_deadlocks(LaunchState& state, Block& first);

inline void notify(const Warp& warp, std::uint32_t pc, LaneMask lanes, const AsyncEvent& event) {
  for (Observer* observer : warp.context->launch.observers) {
    observer->on_async_event(warp.step(pc, lanes), event);
  }
}

inline void notify(const Warp& warp, std::uint32_t pc, LaneMask lanes, const AsyncAccess& access) {
  for (Observer* observer : warp.context->launch.observers) {
    observer->on_async_access(warp.step(pc, lanes), access);
  }
}

}  // namespace warpbook::sim::engine
