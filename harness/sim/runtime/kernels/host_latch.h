// A kernel may wait for a flag that the host sets after launching it. Here a kernel runs as soon as
// it is queued, so that looks like a hang, but it is our limit.
#pragma once

#include "sim/runtime/streams/scheduler.h"

namespace warpbook::sim::runtime {

// For a launch that was stopped. If the host changes memory that the kernel was polling, and only
// then waits, any hang becomes a refusal.
void doubt_hang(Scheduler& scheduler, Region& region, const std::vector<Footprint>& footprints,
                const HostSite& launch);

}  // namespace warpbook::sim::runtime
