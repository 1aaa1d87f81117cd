// What a sampled launch learns cheaply about the work that it left out. Neither of these makes a
// finding or prints. The block that is forecast cannot go on afterwards.
#pragma once

#include "sim/execute/state.h"

namespace warpbook::sim::engine {

// How many times its instructions so far an unfinished block would need in all. Empty if that
// depends on other threads, or takes too long to find out.
std::optional<double> forecast_length(const LaunchContext& context, Block& block);

// Shows `scout` the start of each of the first `clusters`, which may be of one block.
void scout_first_wave(const LaunchContext& context, std::uint64_t clusters, Observer& scout);

}  // namespace warpbook::sim::engine
