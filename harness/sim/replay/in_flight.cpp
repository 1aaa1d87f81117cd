#include "sim/replay/in_flight.h"

namespace warpbook::sim {

void WorkInFlight::issue(const WarpStep& step, const AsyncAccess& access, std::size_t event) {
  Work work{event, step, access.queue, access.kind == AccessKind::kLoad, std::nullopt};
  if (access.queue == AsyncQueue::kMbarrier) work.barrier = access.barrier;
  pending_.push_back(work);
}

// Returns whether the event shows the work to be done.
bool WorkInFlight::advance(Work& work, const WarpStep& step, const AsyncEvent& event) {
  using enum AsyncEvent::Kind;
  const bool is_own = work.issuer.block == step.block && work.issuer.warp == step.warp &&
                      (work.issuer.active & step.active) != 0;
  const bool is_in_queue = is_own && work.queue == event.queue;
  const bool is_at_barrier = work.barrier && work.barrier->block == event.barrier.block &&
                             work.barrier->offset == event.barrier.offset;
  if (event.kind == kCommit && is_in_queue) ++work.commits;
  if (event.kind == kCopiesArrive && is_own && work.queue == AsyncQueue::kCopy && !work.barrier) {
    work.barrier = event.barrier;
  }
  work.is_phase_complete |= event.kind == kPhaseComplete && is_at_barrier;
  if (event.kind == kPhaseSeen) return is_at_barrier && work.is_phase_complete;
  const bool waits = event.kind == kWaitGroups || (event.kind == kWaitReads && work.reads);
  return waits && is_in_queue && work.commits > event.pending;
}

std::vector<std::size_t> WorkInFlight::apply(const WarpStep& step, const AsyncEvent& event) {
  std::vector<std::size_t> done;
  std::vector<Work> left;
  for (Work& work : pending_) {
    if (advance(work, step, event)) {
      done.push_back(work.event);
    } else {
      left.push_back(work);
    }
  }
  pending_ = std::move(left);
  return done;
}

}  // namespace warpbook::sim
