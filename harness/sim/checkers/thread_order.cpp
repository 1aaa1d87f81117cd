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
  released.add({time, object, false});
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (members[index] == 0) continue;
    share_acquired(block.warps[index], kAllLanes);
    released.merge(block.warps[index].acquired);
    release_acquire_.publish(block.index, static_cast<int>(index),
                             {object, false, kAllLanes, time, time});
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
  const int reach = scope == Scope::kBlock ? 0 : 1;
  block.latest_fence[reach] = state.latest_fence[reach] = tick();
  state.fenced |= lanes;
  state.acquired.fence();
  block.acquired.fence();
  for (LaneMask rest = lanes; rest != 0; rest &= rest - 1) {
    Thread& thread = threads[std::countr_zero(rest)];
    thread.acquired.fence();
    thread.own[reach] = now_;
    thread.warp[reach] = state.last_sync > block.last_barrier ? state.last_sync : 0;
    thread.block[reach] = block.last_barrier;
  }
}

LaneMask ThreadOrder::fenced_lanes(int slot, int warp) const {
  const Block& block = blocks_[slot];
  if (!block.uses_release_acquire) return 0;
  const Warp& state = block.warps[warp];
  const bool shared = block.shared_fence != ByReach{} || state.shared_fence != ByReach{};
  return shared ? kAllLanes : state.fenced;
}

void ThreadOrder::release(int slot, int thread, SyncObject object) {
  Block& block = blocks_[slot];
  const int warp = thread / kWarpSize;
  const int lane = thread % kWarpSize;
  const Thread& self = threads_of(block, warp)[lane];
  const Warp& state = block.warps[warp];
  const Time time = tick();
  for (const bool wide : {false, true}) {
    const Time for_warp = std::max(self.warp[wide], state.shared_fence[wide]);
    const Time for_block = std::max(self.block[wide], block.shared_fence[wide]);
    release_acquire_.publish(block.index, warp, {object, wide, 1U << lane, self.own[wide], time});
    release_acquire_.publish(block.index, warp, {object, wide, kAllLanes, for_warp, time});
    release_acquire_.publish(block.index, ReleaseAcquire::kWholeBlock,
                             {object, wide, kAllLanes, for_block, time});
  }
  const bool relayed = (self.own[1] | state.shared_fence[1] | block.shared_fence[1]) != 0;
  HappensBefore& released = release_acquire_.released_at(object);
  released.add({time, object, false});
  for (const HappensBefore* acquired :
       {&self.acquired, &state.acquired, &std::as_const(block).acquired}) {
    released.merge(*acquired, relayed);
  }
}

void ThreadOrder::acquire(int slot, int thread, SyncObject object) {
  acquire_from(slot, thread, object, true);
}

void ThreadOrder::take_lock(int slot, int thread, SyncObject object) {
  acquire_from(slot, thread, object, false);
}

void ThreadOrder::acquire_from(int slot, int thread, SyncObject object, bool fenced) {
  const HappensBefore* released = release_acquire_.find_released_at(object);
  if (released == nullptr) return;
  Block& block = blocks_[slot];
  threads_of(block, thread / kWarpSize)[thread % kWarpSize].acquired.acquire_from(*released,
                                                                                  fenced);
  block.warps[thread / kWarpSize].lanes_ahead |= 1U << thread % kWarpSize;
}

bool ThreadOrder::precedes(const Stamp& access, bool is_read, int slot, int thread,
                           bool reads_cache) const {
  const Block& block = blocks_[slot];
  const Warp& warp = block.warps[thread / kWarpSize];
  const int lane = thread % kWarpSize;
  const auto other = static_cast<int>(access.thread());
  const bool same_block = access.block == block.index;
  if (same_block) {
    if (other == thread || access.time < block.last_barrier) return true;
    if (other / kWarpSize == thread / kWarpSize) {
      if (access.time < warp.last_full_sync) return true;
      const Time both_shuffled =
          std::min(warp.last_partial_shuffle[lane], warp.last_partial_shuffle[access.lane()]);
      if (is_read && access.time < std::max(warp.last_full_shuffle, both_shuffled)) return true;
      if (warp.partial_syncs && access.time < (*warp.partial_syncs)[lane][other % kWarpSize]) {
        return true;
      }
    }
  }
  if (!block.uses_release_acquire) return false;
  const auto covers = [&](const HappensBefore& acquired) {
    return release_acquire_.covers(acquired, access, same_block, reads_cache && !same_block);
  };
  return (warp.threads && covers((*warp.threads)[lane].acquired)) || covers(warp.acquired) ||
         covers(block.acquired);
}

}  // namespace warpbook::sim::races
