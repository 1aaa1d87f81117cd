#include "sim/asynchronous/cluster.h"

#include <algorithm>
#include <utility>

#include "sim/execute/block_order.h"
#include "sim/execute/waits.h"

namespace warpbook::sim::engine {
namespace {

constexpr std::uint64_t kClusterTurn = 1 << 18;

std::uint64_t block_of(const Launch& launch, std::uint64_t cluster, std::uint32_t rank) {
  const Dim3 &grid = launch.grid, &size = launch.cluster;
  const Dim3 outer = position_in({grid.x / size.x, grid.y / size.y, grid.z / size.z}, cluster);
  const Dim3 inner = position_in(size, rank);
  const std::uint64_t z = outer.z * size.z + inner.z;
  return (z * grid.y + outer.y * size.y + inner.y) * grid.x + outer.x * size.x + inner.x;
}

Cluster::Arrivals& arrivals_of(const Warp& warp) {
  const Block& block = *warp.block;
  return block.cluster->arrivals[rank_of(block) * block.warps.size() + warp.index];
}

AsyncEvent at_cluster_barrier(const Warp& warp, AsyncEvent::Kind kind) {
  const Block& first = *warp.block->cluster->blocks[0];
  return {kind, AsyncQueue::kCluster, 0, {first.index, first.slot, BarrierAddress::kCluster}};
}

// Threads that have exited hold nothing up.
const Warp* first_to_miss_barrier(const Cluster& cluster) {
  for (const Block* block : cluster.blocks) {
    for (const Warp& warp : block->warps) {
      if ((warp.live & ~arrivals_of(warp).arrived) != 0) return &warp;
    }
  }
  return nullptr;
}

bool has_cluster_arrived(Warp& warp, const Op& op, LaneMask lanes) {
  Cluster& cluster = *warp.block->cluster;
  if ((lanes & arrivals_of(warp).arrived) != 0 && first_to_miss_barrier(cluster) == nullptr) {
    for (Cluster::Arrivals& each : cluster.arrivals) each.passed |= std::exchange(each.arrived, 0);
    notify(warp, op.pc, lanes, at_cluster_barrier(warp, AsyncEvent::Kind::kPhaseComplete));
  }
  return (lanes & ~arrivals_of(warp).passed) == 0;
}

void leave_cluster_barrier(Warp& warp, const Op& op, LaneMask lanes) {
  arrivals_of(warp).passed &= ~lanes;
  warp.watch.stop();
  notify(warp, op.pc, lanes, at_cluster_barrier(warp, AsyncEvent::Kind::kPhaseSeen));
}

Deadlock explain_cluster_wait(Warp& warp, const Op& op, LaneMask lanes) {
  const Reporter& reporter = warp.state->reporter;
  Finding finding(FindingType::kHangClusterBarrier,
                  {reporter.site("wait", warp, first_lane(lanes), op.pc)});
  const Cluster::Arrivals& own = arrivals_of(warp);
  if ((lanes & ~own.arrived & ~own.passed) != 0) {
    finding.facts.set(fact::kReason, "no-arrival");
    return {Deadlock::kCertain, finding};
  }
  const Warp& other = *first_to_miss_barrier(*warp.block->cluster);
  for (const Path& path : other.paths) {
    const LaneMask missing = path.lanes & ~arrivals_of(other).arrived;
    if (missing == 0) continue;
    const BasicBlock& at = warp.context->program.basic_blocks[path.basic_block];
    finding.sites.push_back(
        reporter.site("elsewhere", other, first_lane(missing), at.first_pc + at.length - 1));
    break;
  }
  return {Deadlock::kBystander, finding};
}

}  // namespace

std::unique_ptr<Block> make_cluster(LaunchState& state, int position) {
  const auto size = static_cast<int>(state.context.launch.cluster.count());
  std::unique_ptr<Block> first = make_block(state, position * size);
  if (size == 1 && !state.context.program.info.is_asynchronous) return first;
  for (int rank = 1; rank < size; ++rank) {
    first->peers.push_back(make_block(state, first->slot + rank));
  }
  const auto cluster = std::make_shared<Cluster>();
  each_block(*first, [&](Block& block) {
    block.cluster = cluster;
    cluster->blocks.push_back(&block);
  });
  return first;
}

void start_cluster(LaunchState& state, Block& first, std::uint64_t cluster) {
  if (!first.cluster) return start_block(state, first, cluster);
  first.cluster->arrivals.assign(first.cluster->blocks.size() * first.warps.size(), {});
  each_block(first, [&](Block& block) {
    block.mbarriers.reset();
    start_block(state, block, block_of(state.context.launch, cluster, rank_of(block)));
  });
}

Progress run_cluster(LaunchState& state, Block& first) {
  if (first.peers.empty()) return run_block(state, first);
  const std::vector<Block*>& blocks = first.cluster->blocks;
  const std::uint64_t turn_ends = first.issued + kClusterTurn;
  const std::uint64_t seed = state.context.launch.seed;
  const std::uint64_t rotation = seed == 0 ? 0 : scramble(seed + first.index) % blocks.size();
  bool polled = false;
  for (;;) {
    bool worked = false;
    bool spinning = false;
    for (std::size_t place = 0; place < blocks.size(); ++place) {
      Block& block = *blocks[(place + rotation) % blocks.size()];
      if (block.live_warps == 0) continue;
      const std::uint64_t before = block.issued;
      const Progress progress = run_block(state, block);
      worked |= progress != Progress::kSpinning && block.issued != before;
      spinning |= progress == Progress::kSpinning;
      polled |= progress == Progress::kPolling;
      if (&block != &first) first.issued += block.issued - before;
    }
    if (std::ranges::none_of(blocks, &Block::live_warps)) return Progress::kFinished;
    if (!worked) each_block(first, [&](Block& block) { worked |= time_out_waits(block); });
    if (!worked) return spinning ? Progress::kSpinning : Progress::kStuck;
    if (first.issued >= turn_ends) return polled ? Progress::kPolling : Progress::kBusy;
  }
}

std::optional<RemoteAddress> as_remote(const LaunchContext& context, std::uint32_t address) {
  const auto cells = static_cast<std::uint32_t>(context.shared.size());
  const std::uint32_t cell = address >> kSharedCellBits;
  if (!context.program.info.is_asynchronous || cells == 0 || cell <= cells) return std::nullopt;
  const std::uint32_t rank = (cell - 1) / cells - 1;
  if (rank > context.launch.cluster.count()) return std::nullopt;
  return RemoteAddress{rank, address - ((rank + 1) * cells << kSharedCellBits)};
}

Block& owner_of(const Block& block, const std::byte* bytes) {
  return **std::ranges::find(block.cluster->blocks, bytes,
                             [](const Block* each) { return each->shared.bytes.data(); });
}

void map_to_rank(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const Op& op = op_of(operands);
  const Warp& warp = warp_of(registers);
  const std::uint64_t cells = warp.context->shared.size();
  const std::uint64_t ranks = warp.context->launch.cluster.count();
  if ((ranks + 2) * cells >= kMaxSharedVariables) {
    throw Unsupported("so many shared variables in a cluster of " + std::to_string(ranks));
  }
  each_lane(active, [&](int lane) {
    std::uint64_t address = warp.get(op.source(0), lane);
    if (const auto remote = as_remote(*warp.context, static_cast<std::uint32_t>(address))) {
      address -= static_cast<std::uint32_t>(address) - remote->own;
    }
    const std::uint64_t rank = std::min(warp.get(op.source(1), lane), ranks);
    if (rank != rank_of(*warp.block)) address += (rank + 1) * cells << kSharedCellBits;
    warp.set(op.registers[0], lane, address);
  });
}

void read_rank(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const Op& op = op_of(operands);
  const Warp& warp = warp_of(registers);
  each_lane(active, [&](int lane) {
    const auto address = static_cast<std::uint32_t>(warp.get(op.source(0), lane));
    const std::optional<RemoteAddress> remote = as_remote(*warp.context, address);
    warp.set(op.registers[0], lane, remote ? remote->rank : rank_of(*warp.block));
  });
}

void arrive_in_cluster(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  Warp& warp = warp_of(registers);
  arrivals_of(warp).arrived |= active;
  warp.watch.stop();
  AsyncEvent arrival = at_cluster_barrier(warp, AsyncEvent::Kind::kArrive);
  arrival.is_relaxed = operands.mode != 0;
  notify(warp, op_of(operands).pc, active, arrival);
}

const WaitForm kWaitForCluster{has_cluster_arrived, leave_cluster_barrier, /*may_fail=*/false,
                               explain_cluster_wait};

}  // namespace warpbook::sim::engine
