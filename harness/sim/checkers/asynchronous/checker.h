// The race checker's other half, for a launch whose code has asynchronous work or clusters.
//
// It checks every access to shared memory against asynchronous work. Where mbarriers or a cluster
// order the threads, it also checks their plain accesses to shared memory against each other, since
// the ordinary checker's few sync objects cannot tell the phases of a ring of stages apart.
#pragma once

#include <memory>

#include "sim/core/finding.h"
#include "sim/core/observer.h"

namespace warpbook::sim {

// Serves one launch, beside make_race_checker()'s.
std::unique_ptr<Observer> make_async_checker(FindingLog& findings);

namespace races {

// Whether plain accesses to shared memory are this checker's alone.
bool has_phased_barriers(const LaunchInfo& launch);

// Shows the ordinary checker the global side of a bulk copy, as accesses of the issuing thread.
void replay_as_own_accesses(const WarpStep& step, const AsyncAccess& access, Observer& checker);

}  // namespace races
}  // namespace warpbook::sim
