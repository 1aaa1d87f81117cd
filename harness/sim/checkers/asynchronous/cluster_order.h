// Happens-before among the threads and the asynchronous work of one cluster, or of a lone block.
//
// A thread is two agents, since a shuffle or a relaxed arrival shows that its reads are over but
// not its writes. Its cp.async are a third, and its bulk stores two more: their reads, which
// wait_group.read waits for, and their writes. The wgmma of a warpgroup are one agent, and so are
// all the copies that one mbarrier counts. No barrier among threads advances those: only a wait.
#pragma once

#include <map>
#include <memory>

#include "sim/checkers/asynchronous/clock.h"
#include "sim/core/observer.h"

namespace warpbook::sim::races {

// One access to one word of shared memory.
struct Mark {
  static constexpr std::uint32_t kWrites = 1;
  static constexpr std::uint32_t kStrong = 2;  // Volatile, atomic, or the use of an mbarrier.
  static constexpr std::uint32_t kAsync = 4;
  static constexpr std::uint32_t kReplaces = 8;  // The word had been written before.
  static constexpr int kBytesShift = 4;
  static constexpr int kPcShift = 8;

  Time time = 0;  // 0 if there was no access.
  Agent agent = 0;
  std::uint16_t thread = 0;  // That made or issued it, counted through the cluster.
  std::uint32_t details = 0;

  bool is(std::uint32_t flag) const { return (details & flag) != 0; }
  std::uint32_t bytes() const { return details >> kBytesShift & 0xf; }  // A bit for each.
  std::uint32_t pc() const { return details >> kPcShift; }
};

// Warps are counted through the cluster, and so are threads, as if every warp were full.
class ClusterOrder {
 public:
  ClusterOrder(int blocks, int warps_per_block);

  // The agent and time of an access that the lane makes now.
  Mark own_access(int warp, int lane, bool writes) const {
    const int thread = warp * kWarpSize + lane;
    return {now_, static_cast<Agent>(writes ? thread : threads_ + thread),
            static_cast<std::uint16_t>(thread)};
  }
  Mark async_access(int warp, int lane, AsyncQueue queue, bool writes, BarrierAddress barrier);

  const Past& past_of(int warp, int lane) const {
    const LaneGroup* group = warps_[warp].groups.data();
    while ((group->lanes >> lane & 1) == 0) ++group;
    return group->past;
  }
  bool precedes(const Mark& mark, const Past& past, int thread) const {
    return past.done[mark.agent] > mark.time || (mark.thread == thread && was_awaited(mark));
  }
  // By the thread that issued it. That holds for any access that is not asynchronous.
  bool was_awaited(const Mark& mark) const { return (*awaited_)[mark.agent] > mark.time; }
  // By agent: the time before which its own thread knows its accesses to be over.
  const std::shared_ptr<std::vector<Time>>& awaited() const { return awaited_; }
  // Whether a write needs a proxy fence before the TMA or a wgmma may read it.
  bool is_in_generic_proxy(const Mark& write) const { return !counts_bytes_[write.agent]; }
  bool issue_precedes(const Mark& work, const Past& past, int thread) const {
    return work.thread == thread || past.done[work.thread] > work.time;
  }
  bool has_started(int rank, const Past& past) const { return past.done[2 * threads_ + rank] > 0; }
  // All that the block's threads know between them.
  Past past_of_block(int rank);

  void warp_sync(int warp, LaneMask members, bool orders_writes);
  // `members` is empty if the barrier is for the whole block.
  void block_barrier(int rank, std::span<const LaneMask> members);
  void fence(int warp, LaneMask lanes) {
    fence_inits(warp, lanes);
    has_fence_ = true;
  }
  void fence_inits(int warp, LaneMask lanes) { warps_[warp].fenced |= lanes; }
  void proxy_fence(int warp, LaneMask lanes);
  // All flags and locks count as one. That can hide a race, and cannot invent one.
  void release_flag(int warp, LaneMask lanes, bool is_release);
  void acquire_flag(int warp, LaneMask lanes);

  void commit(int warp, LaneMask lanes, AsyncQueue queue);
  void wait_for_groups(int warp, LaneMask lanes, const AsyncEvent& wait);

  void init(BarrierAddress barrier);
  void arrive(int warp, LaneMask lanes, const AsyncEvent& arrival);
  void complete_phase(BarrierAddress barrier);
  // Whether the lanes could have come here before the barrier's last phase but one was complete.
  // A wait by parity would then have let them through at once.
  bool may_be_two_phases_ahead(int warp, LaneMask lanes, BarrierAddress barrier);
  void see_phase(int warp, LaneMask lanes, BarrierAddress barrier);

 private:
  // Lanes with the same past, apart from what each has done itself.
  struct LaneGroup {
    LaneMask lanes;
    Past past;
  };
  // The copies of one kind by a warp's lanes.
  struct Queue {
    Agent first;  // Lane 0's reads; for bulk stores, their writes follow the last lane's.
    int agents;
    Lanes<std::vector<Time>> commits;
  };
  struct Warp {
    std::vector<LaneGroup> groups;
    LaneMask fenced = 0;
    std::array<std::unique_ptr<Queue>, 2> queues;  // AsyncQueue::kCopy and kBulk.
    Time product_groups = 0;                       // The time of a wgmma is its group's number.
  };
  struct Barrier {
    Agent agent = 0;
    Past arrived, completed;
    VectorClock previous;  // `completed.done` one phase earlier.
  };

  Agent add_agents(int count);
  Queue& queue_of(int warp, AsyncQueue queue);
  Agent products_of(int warp) const;
  Barrier& barrier_at(BarrierAddress address);
  void add_own(VectorClock& clock, int warp, LaneMask lanes, bool with_writes);
  void release(Past& into, int warp, LaneMask lanes, bool with_writes);
  void acquire(const Past& from, int warp, LaneMask lanes);
  template <typename Visit>
  void each_past(int warp, LaneMask lanes, Visit visit);

  int warps_per_block_;
  int threads_;
  Agent first_products_;
  Time now_ = 1;
  std::vector<Warp> warps_;
  std::shared_ptr<std::vector<Time>> awaited_;
  std::vector<std::uint8_t> counts_bytes_;  // By agent: whether it is an mbarrier's.
  std::map<std::pair<int, std::uint32_t>, Barrier> barriers_;
  bool has_fence_ = false;
  std::optional<Past> flags_;
};

}  // namespace warpbook::sim::races
