// Which accesses of a launch happen before which: barriers, warp syncs, fences and flags.
#pragma once

#include <memory>

#include "sim/checkers/release_acquire.h"
#include "sim/core/observer.h"

namespace warpbook::sim::races {

inline Reach reach_of(Scope scope) { return scope == Scope::kBlock ? kBlockReach : kDeviceReach; }

class ThreadOrder {
 public:
  Time now() const { return now_; }
  // Once true, the clock has run out of values, and the rest of the launch goes unchecked.
  bool exhausted() const { return now_ == kLastTime; }
  // Returns true if the clock had to start again, which makes old stamps meaningless.
  bool begin_launch(int warps_per_block);
  void begin_block(std::uint32_t block, int slot);

  void barrier(int slot);
  void partial_barrier(int slot, std::uint32_t pc, std::span<const LaneMask> members);
  void warp_sync(int slot, int warp, LaneMask members, bool orders_memory);
  void fence(int slot, int warp, LaneMask lanes, Scope scope);

  // The lanes whose next atomic or volatile store would release something.
  LaneMask fenced_lanes(int slot, int warp) const;
  bool has_releases() const { return !release_acquire_.empty(); }
  // Publishes what the thread's fences cover. An unlock is remembered even if that is nothing, so
  // that a finding can point to it.
  void release(int slot, int thread, SyncObject object, std::uint32_t pc = 0, bool unlocks = false);
  // With less than kDeviceReach, the thread's next fence does the rest.
  void acquire(int slot, int thread, SyncObject object, Reach reach = kDeviceReach);

  // At an mbarrier or a cluster's barrier. They need no fences.
  void arrive(int slot, int warp, LaneMask lanes, SyncObject object);
  void depart(int slot, int warp, SyncObject object);

  // When the block last passed a barrier, or else began.
  Time last_barrier(int slot) const { return blocks_[slot].last_barrier; }
  // How the access stands to what this running thread does now. `is_read` describes that access.
  Order order_of(const Stamp& access, bool is_read, int slot, int thread) const;
  // Whether it comes first, if need be by a flag that is read with no fence.
  bool precedes(const Stamp& access, bool is_read, int slot, int thread) const {
    return order_of(access, is_read, slot, thread).kind >= Order::kUnacquiredFlag;
  }

 private:
  static constexpr Time kLastTime = 0xffffffff;

  // The time before which a thread's fences cover its own accesses, its warp's and its block's.
  struct Thread {
    ByReach own{}, warp{}, block{};
    HappensBefore acquired;
  };
  // A fence also serves the threads that then synchronise with the one that made it.
  struct Group {
    ByReach latest_fence{}, shared_fence{};
    HappensBefore acquired;
  };
  struct Warp : Group {
    Time last_full_sync = 0;
    Time last_sync = 0;  // Of any lanes, shuffles and votes included.
    Time last_full_shuffle = 0;
    Lanes<Time> last_partial_shuffle{};
    LaneMask fenced = 0;
    LaneMask lanes_ahead = 0;  // Lanes that have acquired more than the whole warp has.
    std::unique_ptr<Lanes<Lanes<Time>>> partial_syncs;  // [a][b]: when lane a last synced with b.
    std::unique_ptr<Lanes<Thread>> threads;
  };
  struct Block : Group {
    std::uint32_t index = 0;
    Time last_barrier = 0;
    bool uses_release_acquire = false;
    std::vector<Warp> warps;
  };

  Time tick() { return exhausted() ? now_ : ++now_; }
  static Lanes<Thread>& threads_of(Block& block, int warp);
  static bool follows_in_block(const Block& block, const Stamp& access, bool is_read, int thread);
  static void share_acquired(Warp& warp, LaneMask lanes);

  Time now_ = 0;
  int warps_per_block_ = 0;
  std::vector<Block> blocks_;  // By slot.
  ReleaseAcquire release_acquire_;
};

}  // namespace warpbook::sim::races
