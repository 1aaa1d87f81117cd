// What each instruction asks of the GPU's parts, and how long its result takes to arrive.
#pragma once

#include <cmath>

#include "sim/model/tally.h"

namespace warpbook::sim::model {

// What can hold a kernel up. Those before kL2 exist once per SM, and those before kLoadStore are
// divided among its schedulers.
enum Limit : int {
  kIssue,
  kIntegerUnits,
  kDoubleUnits,
  kSpecialUnits,
  kTensorUnits,
  kLoadStore,  // L1 and shared memory are one piece of hardware.
  kConstantCache,
  kTextureUnits,
  kBarriers,
  kL2Port,
  kL2,
  kDram,
  kPcieIn,
  kPcieOut,
  kPeerLink,
  kAtomicQueue,
  kHandover,
  kBlockStarts,
  kLatency,
  kLimitCount,
};

using Limits = std::array<double, kLimitCount>;

// A p-norm: the lower p is, the more the lesser values add.
inline double soft_maximum(std::span<const double> values, double p) {
  double total = 0;
  for (const double value : values) total += value > 0 ? std::pow(value, p) : 0;
  return std::pow(total, 1 / p);
}

struct Demand {
  Limits seconds{};           // Over the whole grid.
  double shared_seconds = 0;  // The part of seconds[kLoadStore] that is shared memory's.
  double issues = 0;          // Machine instructions each time it runs.
  double latency = 0;         // Cycles.
  double work_latency = 0;  // Of the asynchronous work that it issues. The warp goes on meanwhile.
  double dram_bytes_read = 0;
  double dram_bytes_written = 0;
  double pcie_bytes_in = 0;
  double pcie_bytes_out = 0;
};

// By pc. Leaves the last four limits, which belong to no one instruction, at zero.
std::vector<Demand> demands(const LaunchTally& tally);

}  // namespace warpbook::sim::model
