// How much some launches did, by their counters. Those of a sample are scaled to its grid.
#pragma once

#include <span>

#include "protocol/report.h"

namespace warpbook {

struct WorkDone {
  double read_bytes = 0;     // From global, constant and texture memory.
  double written_bytes = 0;  // To global memory, with a word for each atomic.
  double most_multiply_adds = 0;
  // What simulating all of it would take, in ordinary warp instructions.
  double instructions = 0;

  double touched_bytes() const { return read_bytes + written_bytes; }
};

// Zero for a counter that the launch lacks, as one that failed lacks them all.
double counter_of(const records::Launch& launch, const std::string& name);

WorkDone work_of(std::span<const records::Launch> launches);

}  // namespace warpbook
