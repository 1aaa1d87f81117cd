#include "sim/checkers/asynchronous/cluster_order.h"

#include <bit>
#include <limits>

#include "protocol/faults.h"

namespace warpbook::sim::races {
namespace {

constexpr int kWarpsPerWarpgroup = 4;
constexpr std::size_t kRememberedGroups = 128;

template <typename Visit>
void each_lane_of(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

}  // namespace

// The first agents are the threads' writes, their reads, and one for each block's start.
ClusterOrder::ClusterOrder(int blocks, int warps_per_block)
    : warps_per_block_(warps_per_block),
      threads_(blocks * warps_per_block * kWarpSize),
      warps_(threads_ / kWarpSize),
      awaited_(std::make_shared<std::vector<Time>>(2 * threads_ + blocks,
                                                   std::numeric_limits<Time>::max())) {
  first_products_ = add_agents(static_cast<int>(warps_.size()));
  for (int warp = 0; warp < std::ssize(warps_); ++warp) {
    Past& past = warps_[warp].groups.emplace_back(LaneGroup{kAllLanes, {}}).past;
    past.done.raise(2 * threads_ + warp / warps_per_block, now_);
  }
}

Agent ClusterOrder::add_agents(int count) {
  const std::size_t first = awaited_->size();
  if (first + count > std::numeric_limits<Agent>::max()) {
    throw Unsupported("checking so many threads of one cluster that all copy asynchronously");
  }
  awaited_->resize(first + count);
  counts_bytes_.resize(first + count);
  return first;
}

ClusterOrder::Queue& ClusterOrder::queue_of(int warp, AsyncQueue queue) {
  std::unique_ptr<Queue>& known = warps_[warp].queues.at(static_cast<std::size_t>(queue));
  const int agents = queue == AsyncQueue::kBulk ? 2 * kWarpSize : kWarpSize;
  if (!known) known = std::make_unique<Queue>(Queue{add_agents(agents), agents, {}});
  return *known;
}

Agent ClusterOrder::products_of(int warp) const {
  return first_products_ + warp - warp % warps_per_block_ % kWarpsPerWarpgroup;
}

ClusterOrder::Barrier& ClusterOrder::barrier_at(BarrierAddress address) {
  const auto [entry, is_new] = barriers_.try_emplace({address.slot, address.offset});
  if (is_new) {
    entry->second.agent = add_agents(1);
    counts_bytes_.back() = 1;
  }
  return entry->second;
}

Mark ClusterOrder::async_access(int warp, int lane, AsyncQueue queue, bool writes,
                                BarrierAddress barrier) {
  Mark mark = own_access(warp, lane, writes);
  if (queue == AsyncQueue::kMatrix) {
    mark.time = warps_[warp].product_groups + 1;
    mark.agent = products_of(warp);
  } else if (queue == AsyncQueue::kMbarrier) {
    mark.agent = barrier_at(barrier).agent;
  } else {
    mark.agent = queue_of(warp, queue).first + lane;
    if (queue == AsyncQueue::kBulk && writes) mark.agent += kWarpSize;
  }
  return mark;
}

void ClusterOrder::add_own(VectorClock& clock, int warp, LaneMask lanes, bool with_writes) {
  ++now_;
  each_lane_of(lanes, [&](int lane) {
    clock.raise(threads_ + warp * kWarpSize + lane, now_);
    if (with_writes) clock.raise(warp * kWarpSize + lane, now_);
  });
  for (const std::unique_ptr<Queue>& queue : warps_[warp].queues) {
    for (int skip = 0; queue && skip < queue->agents; skip += kWarpSize) {
      each_lane_of(lanes, [&](int lane) {
        const Agent agent = queue->first + skip + lane;
        clock.raise(agent, (*awaited_)[agent]);
      });
    }
  }
}

// Visits the pasts of just these lanes, which may mean splitting a group.
template <typename Visit>
void ClusterOrder::each_past(int warp, LaneMask lanes, Visit visit) {
  std::vector<LaneGroup>& groups = warps_[warp].groups;
  for (std::size_t i = 0, count = groups.size(); i < count; ++i) {
    if ((groups[i].lanes & lanes) == 0) continue;
    if (const LaneMask others = groups[i].lanes & ~lanes) {
      groups.push_back({others, groups[i].past});
      groups[i].lanes &= lanes;
    }
    visit(groups[i].past, groups[i].lanes);
  }
}

void ClusterOrder::release(Past& into, int warp, LaneMask lanes, bool with_writes) {
  for (const LaneGroup& group : warps_[warp].groups) {
    if ((group.lanes & lanes) != 0) into.join(group.past);
  }
  add_own(into.done, warp, lanes, with_writes);
}

void ClusterOrder::acquire(const Past& from, int warp, LaneMask lanes) {
  each_past(warp, lanes, [&](Past& past, LaneMask) { past.join(from); });
}

Past ClusterOrder::past_of_block(int rank) {
  Past joint;
  for (int warp = 0; warp < warps_per_block_; ++warp) {
    release(joint, rank * warps_per_block_ + warp, kAllLanes, /*with_writes=*/true);
  }
  return joint;
}

void ClusterOrder::warp_sync(int warp, LaneMask members, bool orders_writes) {
  std::vector<LaneGroup>& groups = warps_[warp].groups;
  const auto same = std::ranges::find(groups, members, &LaneGroup::lanes);
  if (same != groups.end()) return add_own(same->past.done, warp, members, orders_writes);
  Past joint;
  release(joint, warp, members, orders_writes);
  for (LaneGroup& group : groups) group.lanes &= ~members;
  std::erase_if(groups, [](const LaneGroup& group) { return group.lanes == 0; });
  groups.push_back({members, std::move(joint)});
}

void ClusterOrder::block_barrier(int rank, std::span<const LaneMask> members) {
  const auto each_member = [&](auto visit) {
    for (int warp = 0; warp < warps_per_block_; ++warp) {
      const LaneMask lanes = members.empty() ? kAllLanes : members[warp];
      if (lanes != 0) visit(rank * warps_per_block_ + warp, lanes);
    }
  };
  Past joint;
  each_member([&](int warp, LaneMask lanes) { release(joint, warp, lanes, /*with_writes=*/true); });
  each_member([&](int warp, LaneMask lanes) {
    if (lanes != kAllLanes) return acquire(joint, warp, lanes);
    std::vector<LaneGroup>& groups = warps_[warp].groups;
    groups.resize(1);
    groups[0].lanes = kAllLanes;
    groups[0].past = joint;
  });
}

void ClusterOrder::proxy_fence(int warp, LaneMask lanes) {
  each_past(warp, lanes, [&](Past& past, LaneMask own) {
    past.fenced.join(past.done);
    add_own(past.fenced, warp, own, /*with_writes=*/true);
  });
}

void ClusterOrder::release_flag(int warp, LaneMask lanes, bool is_release) {
  if (!is_release && !has_fence_) return;
  release(flags_ ? *flags_ : flags_.emplace(), warp, lanes, /*with_writes=*/true);
}

void ClusterOrder::acquire_flag(int warp, LaneMask lanes) {
  if (flags_) acquire(*flags_, warp, lanes);
}

void ClusterOrder::commit(int warp, LaneMask lanes, AsyncQueue queue) {
  if (queue == AsyncQueue::kMatrix) {
    ++warps_[warp].product_groups;
    return;
  }
  ++now_;
  Queue& copies = queue_of(warp, queue);
  each_lane_of(lanes, [&](int lane) {
    std::vector<Time>& commits = copies.commits[lane];
    if (commits.size() == 2 * kRememberedGroups) {
      commits.erase(commits.begin(), commits.begin() + kRememberedGroups);
    }
    commits.push_back(now_);
  });
}

void ClusterOrder::wait_for_groups(int warp, LaneMask lanes, const AsyncEvent& wait) {
  if (wait.queue == AsyncQueue::kMatrix) {
    const Time groups = warps_[warp].product_groups;
    warp_sync(warp, kAllLanes, /*orders_writes=*/false);
    if (groups <= wait.pending) return;
    return warps_[warp].groups[0].past.done.raise(products_of(warp), groups - wait.pending + 1);
  }
  const Queue& copies = queue_of(warp, wait.queue);
  const int agents = wait.kind == AsyncEvent::Kind::kWaitReads ? kWarpSize : copies.agents;
  each_lane_of(lanes, [&](int lane) {
    const std::vector<Time>& commits = copies.commits[lane];
    for (int skip = 0; commits.size() > wait.pending && skip < agents; skip += kWarpSize) {
      Time& awaited = (*awaited_)[copies.first + skip + lane];
      awaited = std::max(awaited, commits[commits.size() - 1 - wait.pending]);
    }
  });
}

void ClusterOrder::init(BarrierAddress barrier) {
  Barrier& state = barrier_at(barrier);
  state = {state.agent, {}, {}, {}};
}

void ClusterOrder::arrive(int warp, LaneMask lanes, const AsyncEvent& arrival) {
  Past& arrived = barrier_at(arrival.barrier).arrived;
  // A fence and then a relaxed arrival make a release.
  const LaneMask releasing = arrival.is_relaxed ? lanes & warps_[warp].fenced : lanes;
  release(arrived, warp, lanes, releasing == lanes);
  if (releasing != lanes) add_own(arrived.done, warp, releasing, /*with_writes=*/true);
  if (arrival.kind != AsyncEvent::Kind::kCopiesArrive) return;
  const Agent first = queue_of(warp, AsyncQueue::kCopy).first;
  each_lane_of(lanes, [&](int lane) { arrived.done.raise(first + lane, now_); });
}

void ClusterOrder::complete_phase(BarrierAddress barrier) {
  Barrier& state = barrier_at(barrier);
  state.arrived.done.raise(state.agent, ++now_);
  std::swap(state.previous, state.completed.done);
  state.completed = state.arrived;
}

bool ClusterOrder::may_be_two_phases_ahead(int warp, LaneMask lanes, BarrierAddress barrier) {
  const Barrier& state = barrier_at(barrier);
  return std::ranges::any_of(warps_[warp].groups, [&](const LaneGroup& group) {
    const VectorClock& known = group.past.done;
    if ((group.lanes & lanes) == 0 || known[state.agent] >= state.previous[state.agent]) {
      return false;
    }
    // To know of every arrival of a phase is as good as to have seen it complete.
    for (int thread = 0; thread < threads_; ++thread) {
      const Agent reads = threads_ + thread;
      if (thread / kWarpSize != warp && known[reads] < state.previous[reads]) return true;
    }
    return false;
  });
}

void ClusterOrder::see_phase(int warp, LaneMask lanes, BarrierAddress barrier) {
  acquire(barrier_at(barrier).completed, warp, lanes);
}

}  // namespace warpbook::sim::races
