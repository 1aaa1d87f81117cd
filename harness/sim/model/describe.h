// Writes a launch's counters and cost into its record. docs/cost-model.md lists the fields.
#pragma once

#include "sim/model/cost.h"

namespace warpbook::sim::model {

void describe_launch(const LaunchTally& tally, const Estimate& estimate, records::Launch& record);

}  // namespace warpbook::sim::model
