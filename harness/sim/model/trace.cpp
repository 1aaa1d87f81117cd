#include "sim/model/trace.h"

#include <algorithm>
#include <utility>

namespace warpbook::sim::model {
namespace {

using ActionKind = Trace::Action::Kind;

constexpr int kBlocksToFollow = 16;
constexpr std::size_t kMostActions = 1 << 19;  // The start of a longer block stands for the rest.

}  // namespace

TraceRecorder::TraceRecorder(const LaunchInfo& launch)
    : instructions_(launch.instructions),
      warps_per_block_((launch.block.count() + kWarpSize - 1) / kWarpSize) {}

void TraceRecorder::begin_block(int slot) {
  if (slot_ != kNoSlot || blocks_followed_ == kBlocksToFollow) return;
  ++blocks_followed_;
  slot_ = slot;
  trace_ = {};
  trace_.warps.resize(warps_per_block_);
  new_sync_object();  // Number 0 takes no arrivals, so it holds nobody up.
  warps_.assign(warps_per_block_, {});
  mbarriers_.clear();
}

void TraceRecorder::end_block(int slot) {
  if (slot != slot_) return;
  slot_ = kNoSlot;
  for (int warp = 0; warp < std::ssize(warps_); ++warp) {
    run_to(warp, warps_[warp].end_pc);
    trace_.instructions += warps_[warp].instructions;
    trace_.longest_warp = std::max(trace_.longest_warp, warps_[warp].instructions);
  }
  if (trace_.instructions > longest_.instructions) longest_ = std::move(trace_);
}

void TraceRecorder::add_steps(const WarpStep& step, std::uint32_t count) {
  if (step.slot != slot_) return;
  if (trace_.actions > kMostActions) return end_block(slot_);
  WarpState& warp = warps_[step.warp];
  run_to(step.warp, warp.end_pc);
  warp.next_pc = step.pc;
  warp.end_pc = step.pc + count;
  warp.instructions += count;

  // A product ends its basic block.
  const InstructionInfo& last = instructions_[warp.end_pc - 1];
  if (last.product && last.async) {
    run_to(step.warp, warp.end_pc);
    add(step.warp, {ActionKind::kIssue, warp.end_pc - 1, 0, last.async->queue});
  }
}

void TraceRecorder::add_copy(const WarpStep& step, AsyncQueue queue) {
  if (step.slot != slot_) return;
  run_to(step.warp, step.pc + 1);
  add(step.warp, {ActionKind::kIssue, step.pc, 0, queue});
}

void TraceRecorder::add_event(const WarpStep& step, const AsyncEvent& event) {
  using Kind = AsyncEvent::Kind;
  if (slot_ == kNoSlot) return;
  const auto phases = [&]() -> Phases& {
    const auto [entry, is_new] = mbarriers_.try_emplace({event.barrier.slot, event.barrier.offset});
    if (is_new) entry->second.open = new_sync_object();
    return entry->second;
  };
  // Another block of the cluster may complete a phase. Its arrivals are left out, on the assumption
  // that it keeps step with this one.
  if (event.kind == Kind::kPhaseComplete) phases() = {new_sync_object(), phases().open};
  if (step.slot != slot_) return;
  run_to(step.warp, step.pc + 1);
  if (event.kind == Kind::kCommit) {
    add(step.warp, {ActionKind::kCommit, 0, 0, event.queue});
  } else if (event.kind == Kind::kWaitGroups) {
    add(step.warp, {ActionKind::kWaitGroups, event.pending, 0, event.queue});
  } else if (event.kind == Kind::kArrive) {
    arrive(step.warp, {ActionKind::kArrive, phases().open});
  } else if (event.kind == Kind::kCopiesArrive) {
    arrive(step.warp, {ActionKind::kWorkArrives, phases().open, 0, AsyncQueue::kCopy});
  } else if (event.kind == Kind::kBytesArrive) {
    arrive(step.warp, {ActionKind::kWorkArrives, phases().open, 0, AsyncQueue::kMbarrier});
  } else if (event.kind == Kind::kPhaseSeen) {
    add(step.warp, {ActionKind::kWait, phases().complete});
  }
}

void TraceRecorder::release_barrier(int slot, std::span<const LaneMask> members) {
  if (slot != slot_) return;
  const std::uint32_t sync_object = new_sync_object();
  for (int warp = 0; warp < std::ssize(warps_) && warp < std::ssize(members); ++warp) {
    if (members[warp] == 0) continue;
    WarpState& state = warps_[warp];
    if (state.end_pc > 0 && instructions_[state.end_pc - 1].barrier) run_to(warp, state.end_pc);
    for (const std::size_t index : std::exchange(state.at_barrier, {})) {
      Trace::Action& action = trace_.warps[warp][index];
      action.subject = sync_object;
      if (action.kind == ActionKind::kArrive) ++trace_.arrivals[sync_object];
    }
  }
}

void TraceRecorder::add(int warp, const Trace::Action& action) {
  trace_.warps[warp].push_back(action);
  ++trace_.actions;
}

void TraceRecorder::run_to(int warp, std::uint32_t end_pc) {
  WarpState& state = warps_[warp];
  if (end_pc <= state.next_pc || end_pc > state.end_pc) return;
  std::vector<Trace::Action>& actions = trace_.warps[warp];
  if (!actions.empty() && actions.back().kind == ActionKind::kRun &&
      actions.back().end == state.next_pc) {
    actions.back().end = end_pc;
  } else {
    add(warp, {ActionKind::kRun, state.next_pc, end_pc});
  }
  state.next_pc = end_pc;

  const std::optional<BarrierForm>& barrier = instructions_[end_pc - 1].barrier;
  if (!barrier) return;
  add(warp, {ActionKind::kArrive});
  state.at_barrier = {actions.size() - 1};
  if (barrier->action == BarrierForm::Action::kArrive) return;
  add(warp, {ActionKind::kWait});
  state.at_barrier.push_back(actions.size() - 1);
}

void TraceRecorder::arrive(int warp, const Trace::Action& arrival) {
  ++trace_.arrivals[arrival.subject];
  add(warp, arrival);
}

std::uint32_t TraceRecorder::new_sync_object() {
  trace_.arrivals.push_back(0);
  return trace_.arrivals.size() - 1;
}

}  // namespace warpbook::sim::model
