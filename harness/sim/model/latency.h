// How long the grid would take if no warp ever waited for another's use of the hardware.
#pragma once

#include "sim/model/demand.h"

namespace warpbook::sim::model {

struct Latency {
  double seconds = 0;
  std::vector<double> shares;    // By pc: its part in a warp's waiting. They add up to 1 at most.
  std::vector<double> cycles{};  // By pc: how long it holds a warp up each time.
};

Latency latency(const LaunchTally& tally, const std::vector<Demand>& demands);

}  // namespace warpbook::sim::model
