// Times a kernel with tensor-core or asynchronous work, by replaying a block's trace on one SM.
//
// Such kernels run few warps, and give them different jobs. What overlaps then depends on the order
// of their waits, which totals cannot show.
#pragma once

#include "sim/model/demand.h"

namespace warpbook::sim::model {

enum class Hardware {
  kShared,   // Warps queue for the parts of the SM, as they do on a GPU.
  kPrivate,  // Each has its own, so that only their waits for results and for each other count.
};

// `cycles` is by pc: how long the instruction holds up a warp that has the SM to itself.
double replay_seconds(const LaunchTally& tally, const std::vector<Demand>& demands,
                      const std::vector<double>& cycles, Hardware hardware);

}  // namespace warpbook::sim::model
