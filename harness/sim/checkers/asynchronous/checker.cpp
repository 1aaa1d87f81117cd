#include "sim/checkers/asynchronous/checker.h"

#include <bit>

#include "sim/checkers/asynchronous/cluster_memory.h"
#include "sim/checkers/asynchronous/global_stores.h"

namespace warpbook::sim {
namespace races {
namespace {

class AsyncChecker final : public Observer {
 public:
  explicit AsyncChecker(FindingLog& findings) : findings_(findings) {}

  void on_launch_begin(const LaunchInfo& launch) override {
    launch_ = &launch;
    ranks_ = static_cast<int>(launch.cluster.count());
    warps_ = static_cast<int>((launch.block.count() + kWarpSize - 1) / kWarpSize);
    checks_thread_pairs_ = has_phased_barriers(launch);
  }

  void on_launch_end(const ExecutionCounts&) override { log_.report(*launch_, findings_); }

  void on_block_begin(std::uint64_t block, int slot) override {
    if (slot % ranks_ == 0) {
      clusters_.resize(std::max<std::size_t>(clusters_.size(), slot / ranks_ + 1));
      clusters_[slot / ranks_] = std::make_unique<Cluster>(*this);
    }
    cluster_at(slot).memory.begin_block(slot % ranks_, block);
  }

  void on_cluster_finished(int slot) override { cluster_at(slot).memory.check_exits(); }

  void on_fence(const WarpStep& step, Scope) override {
    cluster_at(step.slot).order.fence(warp_of(step), step.active);
  }

  void on_warp_sync(const WarpStep& step, LaneMask members, bool orders_memory) override {
    cluster_at(step.slot).order.warp_sync(warp_of(step), members, orders_memory);
  }

  void on_barrier_release(std::uint64_t, int slot, std::uint32_t pc,
                          std::span<const LaneMask> members) override {
    const bool has_count = launch_->instructions[pc].barrier->has_thread_count;
    cluster_at(slot).order.block_barrier(slot % ranks_, has_count ? members : members.first(0));
  }

  void on_access(const WarpStep& step, const WarpAccess& access) override {
    if (access.space == MemorySpace::kShared) return on_remote_access(step, access, step.slot);
    if (access.space != MemorySpace::kGlobal) return;
    if (stores_.has_any_in(*access.allocation)) check_global(step, access);
    follow_flags(step, access);
  }

  void on_remote_access(const WarpStep& step, const WarpAccess& access, int slot) override {
    Cluster& cluster = cluster_at(step.slot);
    Lanes<Extent> extents;
    const ClusterMemory::Access whole{slot % ranks_, access.memory,
                                      extents_of(step, access, extents)};
    for (const Extent& extent : whole.extents) {
      const Mark mark = own_mark(step, extent.lane, flags_of(access));
      cluster.memory.check(whole, extent, mark);
      if (slot != step.slot) cluster.memory.keep_alive(whole.rank, extent.offset, mark);
    }
    follow_flags(step, access);
  }

  void on_async_access(const WarpStep& step, const AsyncAccess& access) override {
    if (access.allocation != nullptr) return check_global(step, access);
    Cluster& cluster = cluster_at(step.slot);
    // All the lanes of a wgmma meet at it.
    if (access.queue == AsyncQueue::kMatrix) on_warp_sync(step, kAllLanes, /*orders_memory=*/false);
    const bool reads = access.kind == AccessKind::kLoad;
    const ClusterMemory::Access whole{access.slot % ranks_, access.memory, access.extents, reads};
    Mark mark;
    for (const Extent& extent : access.extents) {
      if (mark.time == 0 || mark.thread % kWarpSize != extent.lane) {
        mark = async_mark(step, extent.lane, access);
      }
      cluster.memory.check(whole, extent, mark);
    }
    if (access.slot != step.slot || (reads && access.queue != AsyncQueue::kMatrix)) {
      cluster.memory.keep_alive(whole.rank, access.extents[0].offset, mark);
    }
  }

  void on_async_event(const WarpStep& step, const AsyncEvent& event) override {
    using enum AsyncEvent::Kind;
    ClusterOrder& order = cluster_at(step.slot).order;
    const int warp = warp_of(step);
    switch (event.kind) {
      case kCommit:
        return order.commit(warp, step.active, event.queue);
      case kWaitGroups:
      case kWaitReads:
        return order.wait_for_groups(warp, step.active, event);
      case kProxyFence:
        return order.proxy_fence(warp, step.active);
      case kInitFence:
        return order.fence_inits(warp, step.active);
      case kInit:
        order.init(event.barrier);
        [[fallthrough]];
      case kInvalidate:
      case kBytesArrive:
        return use_mbarrier(step, event);
      case kArrive:
      case kCopiesArrive:
        use_mbarrier(step, event);
        return order.arrive(warp, step.active, event);
      case kPhaseComplete:
        return order.complete_phase(event.barrier);
      case kPhaseSeen:
        use_mbarrier(step, event);
        if (event.by_parity) check_phase(step, event.barrier);
        return order.see_phase(warp, step.active, event.barrier);
    }
  }

 private:
  struct Cluster {
    explicit Cluster(AsyncChecker& checker)
        : order(checker.ranks_, checker.warps_),
          memory(*checker.launch_, order, checker.log_, checker.checks_thread_pairs_) {}

    ClusterOrder order;
    ClusterMemory memory;
  };

  Cluster& cluster_at(int slot) { return *clusters_[slot / ranks_]; }
  int warp_of(const WarpStep& step) const { return step.slot % ranks_ * warps_ + step.warp; }

  static std::uint32_t flags_of(const WarpAccess& access) {
    return (access.kind != AccessKind::kLoad ? Mark::kWrites : 0) |
           (access.ordering != Ordering::kPlain ? Mark::kStrong : 0);
  }

  // Of consecutive lanes that read one address, the first and the last stand for all.
  static std::span<const Extent> extents_of(const WarpStep& step, const WarpAccess& access,
                                            Lanes<Extent>& extents) {
    const auto bytes = static_cast<std::uint32_t>(access.bytes_per_lane);
    std::size_t count = 0;
    for (LaneMask lanes = step.active; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const std::uint64_t offset = (*access.offset)[lane];
      const bool repeats = access.kind == AccessKind::kLoad && count >= 2 &&
                           extents[count - 1].offset == offset &&
                           extents[count - 2].offset == offset;
      extents[repeats ? count - 1 : count++] = {
          offset, bytes, lane,
          access.stored != nullptr ? access.stored + std::size_t{bytes} * lane : nullptr};
    }
    return std::span(extents).first(count);
  }

  Mark own_mark(const WarpStep& step, int lane, std::uint32_t flags) {
    Mark mark =
        cluster_at(step.slot).order.own_access(warp_of(step), lane, (flags & Mark::kWrites) != 0);
    mark.details = step.pc << Mark::kPcShift | flags;
    return mark;
  }

  Mark async_mark(const WarpStep& step, int lane, const AsyncAccess& access) {
    const bool writes = access.kind != AccessKind::kLoad;
    Mark mark = cluster_at(step.slot).order.async_access(warp_of(step), lane, access.queue, writes,
                                                         access.barrier);
    mark.details = step.pc << Mark::kPcShift | Mark::kAsync | (writes ? Mark::kWrites : 0) |
                   (access.kind == AccessKind::kAtomic ? Mark::kStrong : 0);
    return mark;
  }

  void follow_flags(const WarpStep& step, const WarpAccess& access) {
    if (access.ordering == Ordering::kPlain) return;
    ClusterOrder& order = cluster_at(step.slot).order;
    if (access.kind != AccessKind::kLoad) {
      order.release_flag(warp_of(step), step.active, access.ordering >= Ordering::kRelease);
    }
    if (access.kind != AccessKind::kStore) order.acquire_flag(warp_of(step), step.active);
  }

  // An init and an invalidation write the barrier. All other uses may overlap one another.
  void use_mbarrier(const WarpStep& step, const AsyncEvent& event) {
    using enum AsyncEvent::Kind;
    if (event.barrier.offset == BarrierAddress::kCluster) return;
    Cluster& cluster = cluster_at(step.slot);
    const bool writes = event.kind == kInit || event.kind == kInvalidate;
    for (const int lane : {std::countr_zero(step.active), 31 - std::countl_zero(step.active)}) {
      const Extent extent{event.barrier.offset, sizeof(std::uint64_t), lane};
      const ClusterMemory::Access whole{event.barrier.slot % ranks_, nullptr, {&extent, 1}};
      Mark mark = own_mark(step, lane, writes ? Mark::kWrites : Mark::kStrong);
      if (event.kind == kBytesArrive) {
        mark.agent =
            cluster.order.async_access(warp_of(step), lane, event.queue, false, event.barrier)
                .agent;
      }
      cluster.memory.check(whole, extent, mark);
      if (event.barrier.slot != step.slot && event.kind != kBytesArrive) {
        cluster.memory.keep_alive(whole.rank, extent.offset, mark);
      }
    }
  }

  void check_phase(const WarpStep& step, BarrierAddress barrier) {
    Cluster& cluster = cluster_at(step.slot);
    if (!cluster.order.may_be_two_phases_ahead(warp_of(step), step.active, barrier)) return;
    const Mark wait = own_mark(step, std::countr_zero(step.active), Mark::kStrong);
    log_.add({Hazard::kPhaseAhead, cluster.memory.party_of(wait), std::nullopt, nullptr,
              barrier.offset, barrier.slot % ranks_});
  }

  void check_global(const WarpStep& step, const WarpAccess& access) {
    Lanes<Extent> extents;
    for (const Extent& extent : extents_of(step, access, extents)) {
      stores_.check(*access.allocation, extent,
                    {own_mark(step, extent.lane, flags_of(access)), step.block},
                    cluster_at(step.slot).order, log_);
    }
  }

  void check_global(const WarpStep& step, const AsyncAccess& access) {
    const bool stores = access.kind != AccessKind::kLoad;
    if (!stores && !stores_.has_any_in(*access.allocation)) return;
    const ClusterOrder& order = cluster_at(step.slot).order;
    for (const Extent& extent : access.extents) {
      const Party party{async_mark(step, extent.lane, access), step.block};
      stores_.check(*access.allocation, extent, party, order, log_);
      if (stores) stores_.add(*access.allocation, extent, party, order);
    }
  }

  FindingLog& findings_;
  const LaunchInfo* launch_ = nullptr;
  int ranks_ = 1;
  int warps_ = 1;  // Of a block.
  bool checks_thread_pairs_ = false;
  HazardLog log_;
  GlobalStores stores_;
  std::vector<std::unique_ptr<Cluster>> clusters_;
};

}  // namespace

bool has_phased_barriers(const LaunchInfo& launch) {
  return std::ranges::any_of(launch.instructions, [](const InstructionInfo& info) {
    return info.async && info.async->queue >= AsyncQueue::kMbarrier;
  });
}

void replay_as_own_accesses(const WarpStep& step, const AsyncAccess& access, Observer& checker) {
  constexpr int kChunk = 16;
  const int lane = std::countr_zero(step.active);
  Lanes<std::uint64_t> offsets{};
  Lanes<std::array<std::byte, kChunk>> stored;
  const WarpAccess chunk{MemorySpace::kGlobal,
                         access.kind,
                         access.kind == AccessKind::kAtomic ? Ordering::kRelaxed : Ordering::kPlain,
                         Scope::kDevice,
                         kChunk,
                         access.allocation,
                         &offsets,
                         access.memory,
                         stored[0].data(),
                         step.active,
                         /*contiguous=*/false,
                         /*continuation=*/false};
  for (const Extent& extent : access.extents) {
    for (std::uint32_t at = 0; at + kChunk <= extent.bytes; at += kChunk) {
      offsets[lane] = extent.offset + at;
      std::copy_n(extent.stored + at, kChunk, stored[lane].begin());
      checker.on_access(step, chunk);
    }
  }
}

}  // namespace races

std::unique_ptr<Observer> make_async_checker(FindingLog& findings) {
  return std::make_unique<races::AsyncChecker>(findings);
}

}  // namespace warpbook::sim
