// How a grid spreads over the GPU.
#pragma once

#include "sim/core/observer.h"

namespace warpbook::sim::model {

// Blocks that fit on an SM, if the one resource were the only limit.
int limit_by_registers(const GpuSpec& gpu, int warps_per_block, int registers_per_thread);
int limit_by_shared(const GpuSpec& gpu, std::uint64_t shared_bytes);

struct Occupancy {
  Occupancy(const GpuSpec& gpu, const LaunchInfo& launch);

  double blocks;
  int warps_per_block;
  int block_limit;            // Blocks that fit on an SM.
  int block_limit_by_shared;  // The same if warps and registers were free.
  int registers_per_thread;   // 0 if unknown.
  int blocks_per_sm;          // Resident on the fullest one.
  double sms;                 // That get a block.
  double busiest_blocks;      // All that the busiest SM runs.
  double resident_blocks;     // On the whole GPU.
  double l1_bytes;            // What shared memory leaves of the cache.

  int resident_warps() const { return blocks_per_sm * warps_per_block; }
};

}  // namespace warpbook::sim::model
