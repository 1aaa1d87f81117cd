#include "sim/checkers/thread_order.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpbook::sim::races {

bool ThreadOrder::begin_launch(int warps_per_block) {
  warps_per_block_ = warps_per_block;
  release_acquire_.clear();
  const bool restart = now_ > kLastTime / 2;
  if (restart) {
    now_ = 0;
    blocks_.clear();
  }
  tick();
  return restart;
}

void ThreadOrder::begin_block(std::uint32_t block, int slot) {
  if (static_cast<std::size_t>(slot) >= blocks_.size()) blocks_.resize(slot + 1);
  Block& state = blocks_[slot];
  // Times of syncs may stay, since they lie before all that the new block does.
  if (state.uses_release_acquire) state = {};
  state.warps.resize(warps_per_block_);
  state.index = block;
  state.last_barrier = tick();
}

Lanes<ThreadOrder::Thread>& ThreadOrder::threads_of(Block& block, int warp) {
  block.uses_release_acquire = true;
  auto& threads = block.warps[warp].threads;
  if (!threads) threads = std::make_unique<Lanes<Thread>>();
  return *threads;
}

void ThreadOrder::share_acquired(Warp& warp, LaneMask lanes) {
  for (LaneMask rest = warp.lanes_ahead & lanes; rest != 0; rest &= rest - 1) {
    warp.acquired.merge((*warp.threads)[std::countr_zero(rest)].acquired);
  }
  warp.lanes_ahead &= ~lanes;
  warp.shared_fence = warp.latest_fence;
}

void ThreadOrder::barrier(int slot) {
  Block& block = blocks_[slot];
  block.last_barrier = tick();
  if (!block.uses_release_acquire) return;
  block.shared_fence = block.latest_fence;
  for (Warp& warp : block.warps) {
    share_acquired(warp, kAllLanes);
    block.acquired.merge(warp.acquired);
  }
}

void ThreadOrder::partial_barrier(int slot, std::uint32_t pc, std::span<const LaneMask> members) {
  Block& block = blocks_[slot];
  const SyncObject object = sync_object_at(block.index, ~std::uint64_t{pc});
  const Time time = tick();
  block.uses_release_acquire = true;
  block.shared_fence = block.latest_fence;
  HappensBefore& released = release_acquire_.released_at(object);
  released.add({{time, time, time}, 0, object});
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (members[index] == 0) continue;
    share_acquired(block.warps[index], kAllLanes);
    released.merge(block.warps[index].acquired);
    release_acquire_.publish(block.index, static_cast<int>(index),
                             {object, false, kAllLanes, {0, time, 0}, time, pc});
  }
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (members[index] != 0) block.warps[index].acquired.merge(released);
  }
}

void ThreadOrder::warp_sync(int slot, int warp, LaneMask members, bool orders_memory) {
  Warp& state = blocks_[slot].warps[warp];
  share_acquired(state, members);
  state.last_sync = tick();
  // A shuffle or a vote publishes no writes. But the lanes' earlier reads are done, and it may
  // pass on what one of them has acquired.
  if (!orders_memory) {
    if (members == kAllLanes) {
      state.last_full_shuffle = now_;
      return;
    }
    for (LaneMask rest = members; rest != 0; rest &= rest - 1) {
      state.last_partial_shuffle[std::countr_zero(rest)] = now_;
    }
    return;
  }
  if (members == kAllLanes) {
    state.last_full_sync = now_;
    return;
  }
  if (!state.partial_syncs) state.partial_syncs = std::make_unique<Lanes<Lanes<Time>>>();
  Lanes<Time> clock{};  // The join of the members' vector clocks.
  for (LaneMask rest = members; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    const Lanes<Time>& row = (*state.partial_syncs)[lane];
    for (int other = 0; other < kWarpSize; ++other) {
      clock[other] = std::max(clock[other], row[other]);
    }
    clock[lane] = now_;
  }
  for (LaneMask rest = members; rest != 0; rest &= rest - 1) {
    (*state.partial_syncs)[std::countr_zero(rest)] = clock;
  }
}

void ThreadOrder::fence(int slot, int warp, LaneMask lanes, Scope scope) {
  Block& block = blocks_[slot];
  Lanes<Thread>& threads = threads_of(block, warp);
  Warp& state = block.warps[warp];
  const Reach reach = reach_of(scope);
  const auto set = [&](ByReach& times, Time time) {
    std::fill_n(times.begin() + kBlockReach, static_cast<int>(reach), time);
  };
  set(block.latest_fence, tick());
  set(state.latest_fence, now_);
  state.fenced |= lanes;
  state.acquired.fence(reach);
  block.acquired.fence(reach);
  for (LaneMask rest = lanes; rest != 0; rest &= rest - 1) {
    Thread& thread = threads[std::countr_zero(rest)];
    thread.acquired.fence(reach);
    set(thread.own, now_);
    set(thread.warp, state.last_sync > block.last_barrier ? state.last_sync : 0);
    set(thread.block, block.last_barrier);
  }
}

LaneMask ThreadOrder::fenced_lanes(int slot, int warp) const {
  const Block& block = blocks_[slot];
  if (!block.uses_release_acquire) return 0;
  const Warp& state = block.warps[warp];
  const bool shared = block.shared_fence != ByReach{} || state.shared_fence != ByReach{};
  return shared ? kAllLanes : state.fenced;
}

void ThreadOrder::release(int slot, int thread, SyncObject object, std::uint32_t pc, bool unlocks) {
  Block& block = blocks_[slot];
  const int warp = thread / kWarpSize;
  const int lane = thread % kWarpSize;
  const Thread& self = threads_of(block, warp)[lane];
  const Warp& state = block.warps[warp];
  const Time time = tick();
  const auto publish = [&](int group, LaneMask lanes, ByReach until, const ByReach& shared_fence,
                           Time unfenced) {
    for (const Reach reach : {kBlockReach, kDeviceReach}) {
      until[reach] = std::max(until[reach], shared_fence[reach]);
    }
    until[kNoReach] = unlocks ? unfenced : 0;
    release_acquire_.publish(block.index, group, {object, unlocks, lanes, until, time, pc});
  };
  publish(warp, 1U << lane, self.own, {}, time);
  publish(warp, kAllLanes, self.warp, state.shared_fence, 0);
  publish(ReleaseAcquire::kWholeBlock, kAllLanes, self.block, block.shared_fence,
          block.last_barrier);
  HappensBefore& released = release_acquire_.released_at(object);
  released.add({{time}, 0, object});
  if ((fenced_lanes(slot, warp) >> lane & 1U) == 0) return;
  released.relay(self.acquired);
  released.relay(state.acquired);
  released.relay(block.acquired);
}

void ThreadOrder::acquire(int slot, int thread, SyncObject object, Reach reach) {
  const HappensBefore* released = release_acquire_.find_released_at(object);
  if (released == nullptr) return;
  Block& block = blocks_[slot];
  threads_of(block, thread / kWarpSize)[thread % kWarpSize].acquired.acquire_from(*released, reach);
  block.warps[thread / kWarpSize].lanes_ahead |= 1U << thread % kWarpSize;
}

void ThreadOrder::arrive(int slot, int warp, LaneMask lanes, SyncObject object) {
  Block& block = blocks_[slot];
  Warp& state = block.warps[warp];
  const Time time = tick();
  const auto publish = [&](int group, LaneMask covered, Time until) {
    release_acquire_.publish(block.index, group,
                             {object, false, covered, {0, until, until}, time, 0});
  };
  block.uses_release_acquire = true;
  publish(warp, lanes, time);
  if (state.last_sync > block.last_barrier) publish(warp, kAllLanes, state.last_sync);
  publish(ReleaseAcquire::kWholeBlock, kAllLanes, block.last_barrier);
  share_acquired(state, lanes);
  HappensBefore& released = release_acquire_.released_at(object);
  released.add({{time, time, time}, 0, object});
  released.merge(state.acquired);
  released.merge(block.acquired);
}

// The whole warp gains what some of its lanes have waited for, which can only hide a race.
void ThreadOrder::depart(int slot, int warp, SyncObject object) {
  const HappensBefore* released = release_acquire_.find_released_at(object);
  if (released == nullptr) return;
  blocks_[slot].uses_release_acquire = true;
  blocks_[slot].warps[warp].acquired.merge(*released);
}

// By program order, barriers and warp syncs.
bool ThreadOrder::follows_in_block(const Block& block, const Stamp& access, bool is_read,
                                   int thread) {
  const Warp& warp = block.warps[thread / kWarpSize];
  const int lane = thread % kWarpSize;
  const auto other = static_cast<int>(access.thread());
  if (other == thread || access.time < block.last_barrier) return true;
  if (other / kWarpSize != thread / kWarpSize) return false;
  if (access.time < warp.last_full_sync) return true;
  const Time both_shuffled =
      std::min(warp.last_partial_shuffle[lane], warp.last_partial_shuffle[access.lane()]);
  if (is_read && access.time < std::max(warp.last_full_shuffle, both_shuffled)) return true;
  return warp.partial_syncs && access.time < (*warp.partial_syncs)[lane][access.lane()];
}

Order ThreadOrder::order_of(const Stamp& access, bool is_read, int slot, int thread) const {
  const Block& block = blocks_[slot];
  const Warp& warp = block.warps[thread / kWarpSize];
  const bool same_block = access.block == block.index;
  if (same_block && follows_in_block(block, access, is_read, thread)) return {Order::kOrdered};
  Order order;
  if (!block.uses_release_acquire) return order;
  if (warp.threads) {
    release_acquire_.improve(order, (*warp.threads)[thread % kWarpSize].acquired, access,
                             same_block);
  }
  release_acquire_.improve(order, warp.acquired, access, same_block);
  release_acquire_.improve(order, block.acquired, access, same_block);
  return order;
}

}  // namespace warpbook::sim::races
