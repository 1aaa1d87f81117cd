// Follows asynchronous work from its issue to the first wait that shows it to be done.
#pragma once

#include <vector>

#include "sim/core/observer.h"

namespace warpbook::sim {

// It is for display, and as coarse as a warp. Races are the checker's business.
class WorkInFlight {
 public:
  // `event` is the caller's number for the work.
  void issue(const WarpStep& step, const AsyncAccess& access, std::size_t event);
  // Returns the numbers of the work that is now known to be done.
  std::vector<std::size_t> apply(const WarpStep& step, const AsyncEvent& event);

 private:
  struct Work {
    std::size_t event;
    WarpStep issuer;
    AsyncQueue queue;
    bool reads;
    std::optional<BarrierAddress> barrier;  // Whose phase it is part of.
    std::uint32_t commits = 0;              // Since its issue: 1 in the latest group.
    bool is_phase_complete = false;
  };

  static bool advance(Work& work, const WarpStep& step, const AsyncEvent& event);

  std::vector<Work> pending_;
};

}  // namespace warpbook::sim
