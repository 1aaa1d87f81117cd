// How long global atomics queue for the slices of L2 that they share.
#pragma once

#include <unordered_map>

#include "sim/model/code.h"
#include "sim/model/occupancy.h"

namespace warpbook::sim::model {

class Contention {
 public:
  explicit Contention(const GpuSpec& gpu) : gpu_(gpu) {}

  // Returns the passes that the request takes in L2, whose units handle a sector at a time.
  int record(const WarpStep& step, const WarpAccess& access, const Step& atomic, bool may_lock);

  // The time that the busiest slice of L2 needs. `scale` is the grid's blocks over those that ran.
  double queue_seconds(const Occupancy& occupancy, double scale) const;
  // The time in which the busiest lock, or word under a retry loop, goes from thread to thread.
  double handover_seconds(const Occupancy& occupancy, double scale, bool may_lock) const;

 private:
  struct Use {
    double count = 0;
    std::uint64_t blocks = 0;
    std::uint64_t last_block = ~std::uint64_t{0};

    void add(std::uint64_t block, double amount);
    double for_whole_grid(const Occupancy& occupancy, double scale) const;
  };
  struct Word {
    Use wins;
    Use releases;
    std::uint64_t value = 0;
  };

  Use& slice(const Allocation& allocation, std::uint64_t offset);
  void record_handovers(const WarpStep& step, const WarpAccess& access, AtomicForm form,
                        bool may_lock);

  const GpuSpec& gpu_;
  std::unordered_map<std::uint32_t, std::vector<Use>> slices_;  // By allocation.
  std::vector<Use>* recent_slices_ = nullptr;
  std::uint32_t recent_allocation_ = 0;
  std::unordered_map<std::uint64_t, Word> words_;  // By address.
};

}  // namespace warpbook::sim::model
