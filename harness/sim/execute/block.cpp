// Sets a block up, and gives its warps their turns.
#include <algorithm>

#include "sim/asynchronous/cluster.h"
#include "sim/execute/block_order.h"
#include "sim/execute/waits.h"

namespace warpbook::sim::engine {
namespace {

constexpr std::uint64_t kBlockTurn = 1 << 18;

std::uint32_t along(const Dim3& extent, int axis) {
  return axis == 0 ? extent.x : axis == 1 ? extent.y : extent.z;
}

std::uint64_t special_value(const Warp& warp, int lane, const Invariant& invariant) {
  const LaunchContext& context = *warp.context;
  const Launch& launch = context.launch;
  const LaneMask below = lane_bit(lane) - 1;
  switch (static_cast<Special>(invariant.value)) {
    case Special::kThread:
      return along(position_in(launch.block, warp.thread(lane)), invariant.width);
    case Special::kBlockSize:
      return along(launch.block, invariant.width);
    case Special::kBlock:
      return along(position_in(launch.grid, warp.block->index), invariant.width);
    case Special::kGridSize:
      return along(launch.grid, invariant.width);
    case Special::kLane:
      return lane;
    case Special::kWarp:
      return warp.index;
    case Special::kSm:
      return warp.block->index % context.gpu.sms;
    case Special::kSmCount:
      return context.gpu.sms;
    case Special::kWarpsPerSm:
      return context.gpu.max_warps_per_sm;
    case Special::kLanesBelow:
      return below;
    case Special::kLanesUpTo:
      return below | lane_bit(lane);
    case Special::kLanesAbove:
      return ~(below | lane_bit(lane));
    case Special::kLanesFrom:
      return ~below;
    case Special::kOwnLane:
      return lane_bit(lane);
    case Special::kDynamicSharedBytes:
      return launch.dynamic_shared_bytes;
    case Special::kSharedBytes:
      return context.shared_bytes;
    case Special::kClusterSize:
      return along(launch.cluster, invariant.width);
    case Special::kClusterCount:
      return along(launch.grid, invariant.width) / along(launch.cluster, invariant.width);
    case Special::kBlocksPerCluster:
      return launch.cluster.count();
    case Special::kIsExplicitCluster:
      return launch.explicit_cluster ? 1 : 0;
    case Special::kCluster:
      return along(position_in(launch.grid, warp.block->index), invariant.width) /
             along(launch.cluster, invariant.width);
    case Special::kBlockInCluster:
      return along(position_in(launch.cluster, rank_of(*warp.block)), invariant.width);
    case Special::kRankInCluster:
      return rank_of(*warp.block);
    case Special::kWorkspaceHigh:
      return context.workspace >> 32;
    default:
      return static_cast<std::uint32_t>(context.workspace);
  }
}

std::uint64_t uniform_value(const LaunchContext& context, const Invariant& invariant) {
  if (invariant.kind == Invariant::Kind::kConstant) return invariant.value;
  if (invariant.kind == Invariant::Kind::kDynamicShared) {
    return invariant.value + context.program.dynamic_shared_offset;
  }
  const int bytes = std::abs(invariant.width);
  std::uint64_t value = 0;
  std::memcpy(&value, &context.parameters[invariant.value], bytes);
  const int spare = 64 - 8 * bytes;
  return invariant.width < 0 ? static_cast<std::int64_t>(value << spare) >> spare : value;
}

void broadcast(const Warp& warp, const Register& reg, std::uint64_t value) {
  if (reg.storage == Storage::kNarrow) {
    std::fill_n(warp.lanes<std::uint32_t>(reg), kWarpSize, value);
  } else if (reg.storage == Storage::kWide) {
    std::fill_n(warp.lanes<std::uint64_t>(reg), kWarpSize, value);
  } else {
    warp.predicate(reg) = value != 0 ? kAllLanes : 0;
  }
}

void make_warp(LaunchState& state, Block& block, int index) {
  Warp& warp = block.warps[index];
  const std::uint64_t threads =
      state.context.launch.block.count() - std::uint64_t{kWarpSize} * index;
  warp.context = &state.context;
  warp.state = &state;
  warp.block = &block;
  warp.index = index;
  warp.present = threads >= kWarpSize ? kAllLanes : lane_bit(static_cast<int>(threads)) - 1;
  warp.slots.resize(state.context.program.register_bytes / kSlotBytes);
  warp.registers = reinterpret_cast<std::byte*>(warp.slots.data());
  *reinterpret_cast<Warp**>(warp.registers) = &warp;
  if (state.context.program.uses_stack) warp.stacks.resize(kWarpSize);
  for (const auto& [invariant, at] : state.context.program.invariants) {
    const Register reg{at, invariant.storage};
    if (invariant.kind != Invariant::Kind::kSpecial) {
      broadcast(warp, reg, uniform_value(state.context, invariant));
      continue;
    }
    for (int lane = 0; lane < kWarpSize; ++lane) {
      warp.set(reg, lane, special_value(warp, lane, invariant));
    }
  }
}

// Cooperative groups count on a GPU to start it as zeros.
void clear_reserved_shared(const LaunchContext& context, ShadowedBytes& shared) {
  for (const SharedCell& cell : context.shared) {
    if (!cell.name.starts_with("%reserved")) continue;
    std::fill_n(&shared.bytes[cell.offset], cell.size, std::byte{0});
    if (!shared.defined.empty()) std::fill_n(&shared.defined[cell.offset], cell.size, 0xff);
  }
}

}  // namespace

std::unique_ptr<Block> make_block(LaunchState& state, int slot) {
  auto block = std::make_unique<Block>();
  block->slot = slot;
  block->shared.bytes.resize(state.context.shared_bytes);
  if (state.context.tracks_definedness) block->shared.defined.resize(state.context.shared_bytes);
  block->warps.resize((state.context.launch.block.count() + kWarpSize - 1) / kWarpSize);
  for (int index = 0; index < std::ssize(block->warps); ++index) make_warp(state, *block, index);
  return block;
}

void start_block(LaunchState& state, Block& block, std::uint64_t index) {
  const Program& program = state.context.program;
  block.index = index;
  block.issued = 0;
  block.live_warps = kAllLanes >> (kWarpSize - block.warps.size());
  each_lane(block.busy_barriers, [&](int number) { block.barriers[number] = {}; });
  block.busy_barriers = 0;
  block.first_exit = {};
  std::ranges::fill(block.shared.bytes, std::byte{kGarbage});
  std::ranges::fill(block.shared.defined, std::uint8_t{0});
  clear_reserved_shared(state.context, block.shared);
  if (!block.taints.empty()) block.taints.clear();
  for (const auto& [invariant, at] : program.block_invariants) {
    const std::uint64_t value = special_value(block.warps[0], 0, invariant);
    for (const Warp& warp : block.warps) broadcast(warp, {at, invariant.storage}, value);
  }
  const bool needs_stacks = program.uses_stack || !program.functions[0].maybe_unset.empty();
  for (Warp& warp : block.warps) {
    warp.live = warp.present;
    warp.issued = warp.slept = warp.failed_waits = 0;
    warp.paths.emplace_back().lanes = warp.present;
    warp.watch.reset();
    if (warp.shadow.any()) warp.shadow.reset();
    warp.matrices.reset();
    if (needs_stacks) start_stacks(warp);
  }
}

Progress run_block(LaunchState& state, Block& block) {
  const std::uint64_t turn_ends = block.issued + kBlockTurn;
  const std::uint64_t seed = state.context.launch.seed;
  std::uint32_t shuffle = seed == 0 ? 0 : scramble(seed + block.index) % kWarpSize;
  if (state.context.launch.reverses_order) shuffle = ~shuffle;
  const std::uint32_t places = std::bit_ceil(block.warps.size());
  const bool is_alone = state.context.launch.cluster.count() == 1;
  bool polled = false;
  for (;;) {
    bool worked = false;
    bool spinning = false;
    for (std::uint32_t place = 0; place < places; ++place) {
      const std::uint32_t index = (place ^ shuffle) & (places - 1);
      if ((block.live_warps >> index & 1) == 0) continue;
      Warp& warp = block.warps[index];
      const std::uint64_t before = warp.issued;
      const std::uint32_t live_before = block.live_warps;
      const Progress progress = run_warp(warp);
      block.issued += warp.issued - before;
      polled |= warp.watch.polled();
      spinning |= progress == Progress::kSpinning;
      worked |= progress != Progress::kSpinning &&
                (warp.issued != before || block.live_warps != live_before);
    }
    if (block.live_warps == 0) return Progress::kFinished;
    if (!worked && is_alone && time_out_waits(block)) continue;
    if (!worked) return spinning ? Progress::kSpinning : Progress::kStuck;
    if (block.issued >= turn_ends) return polled ? Progress::kPolling : Progress::kBusy;
  }
}

}  // namespace warpbook::sim::engine
