// Clusters: blocks that run side by side, reach each other's shared memory and share a barrier.
#pragma once

#include "sim/execute/operations.h"
#include "sim/execute/state.h"

namespace warpbook::sim::engine {

// Its first block stands for it in the grid, and counts all its instructions as its own.
struct Cluster {
  // Of one warp at the cluster's barrier.
  struct Arrivals {
    LaneMask arrived = 0;  // In the phase that is still open.
    LaneMask passed = 0;   // In one that is complete, for which they have yet to wait.
  };

  std::vector<Block*> blocks;      // By rank.
  std::vector<Arrivals> arrivals;  // Block after block.
};

// These take and give the first block of a cluster. In a launch with no clusters, that is any.
std::unique_ptr<Block> make_cluster(LaunchState& state, int position);
void start_cluster(LaunchState& state, Block& first, std::uint64_t cluster);
Progress run_cluster(LaunchState& state, Block& first);

template <typename SomeBlock, typename Visit>
void each_block(SomeBlock& first, Visit visit) {
  visit(first);
  for (const std::unique_ptr<Block>& peer : first.peers) visit(*peer);
}

inline std::uint32_t rank_of(const Block& block) {
  return block.cluster ? block.slot - block.cluster->blocks[0]->slot : 0;
}

// After the cells of a block's own variables, the shared window has as many again for each rank,
// and for one rank more, which stands for all that the cluster lacks.
struct RemoteAddress {
  std::uint32_t rank;
  std::uint32_t own;  // The same place as that block itself would name it.
};
std::optional<RemoteAddress> as_remote(const LaunchContext& context, std::uint32_t address);
// The block of the cluster whose shared memory starts at `bytes`.
Block& owner_of(const Block& block, const std::byte* bytes);

// Sources: an address in the shared window or space, and for map_to_rank a rank.
OpBody map_to_rank, read_rank;
OpBody arrive_in_cluster;  // The mode says whether it is relaxed.
extern const WaitForm kWaitForCluster;

}  // namespace warpbook::sim::engine
