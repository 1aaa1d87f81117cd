#include "sim/tensor/warp_wide.h"

#include <algorithm>

namespace warpbook::sim::engine {
namespace {

const Op& op_ahead_of(const Warp& warp, const Path& path) {
  return warp.context->terminator_of(path.basic_block);
}

// Lanes at a barrier, or at another warp-wide instruction, wait for those that wait for them.
bool may_yet_come(const Warp& warp, const Path& path) {
  if (path.state == Path::State::kAtBarrier || path.state == Path::State::kAtCollective) {
    return false;
  }
  return path.state != Path::State::kWaiting || (path.lanes & warp.matrices->late_lanes) != 0 ||
         !warp.context->program.instructions[op_ahead_of(warp, path).pc].is_warp_wide;
}

[[noreturn]] void report_missing_lanes(Warp& warp, const Op& op, LaneMask here) {
  Finding& finding = *report_matrix(warp, op, FindingType::kWarpMaskWholeWarp, first_lane(here));
  finding.facts.set(fact::kMissing, hexadecimal(~here));
  const int lane = first_lane(~here);
  finding.facts.set(fact::kReason, (warp.present & lane_bit(lane)) == 0 ? "block-size"
                                   : (warp.live & lane_bit(lane)) == 0  ? "exited"
                                                                        : "elsewhere");
  for (const Path& path : warp.paths) {
    if ((path.lanes & lane_bit(lane)) == 0) continue;
    finding.sites.push_back(
        warp.state->reporter.site("elsewhere", warp, lane, op_ahead_of(warp, path).pc));
  }
  warp.state->halt(kIllegalInstruction);
}

}  // namespace

bool is_warp_complete(Warp& warp, const Op& op, LaneMask lanes) {
  if (lanes == kAllLanes) return true;
  const LaneMask late = matrix_state(warp).late_lanes;
  if ((lanes & late) != 0) return true;
  LaneMask here = lanes;
  for (const Path& path : warp.paths) {
    if (path.state == Path::State::kWaiting && &op_ahead_of(warp, path) == &op) {
      here |= path.lanes & ~late;
    }
  }
  if (here == kAllLanes) return true;
  // On arrival, these lanes' own path still counts as running, so the others get their turn first.
  if (std::ranges::none_of(warp.paths,
                           [&](const Path& path) { return may_yet_come(warp, path); })) {
    report_missing_lanes(warp, op, here);
  }
  return false;
}

bool executes_for_warp(Warp& warp, const Op& op, LaneMask lanes) {
  warp.watch.stop();
  if (lanes != kAllLanes) {
    LaneMask& late = matrix_state(warp).late_lanes;
    const bool is_first = (lanes & late) == 0;
    late = (is_first ? kAllLanes : late) & ~lanes;
    if (!is_first) return false;
  }
  for (Observer* observer : warp.context->launch.observers) {
    observer->on_warp_sync(warp.step(op.pc, kAllLanes), kAllLanes, /*orders_memory=*/false);
  }
  return true;
}

std::uint64_t common_value(Warp& warp, const Op& op, const Register& reg, const char* argument) {
  if (warp.shadow.any()) require_defined(warp, reg, kAllLanes, op.pc, "address");
  const std::uint64_t value = warp.get(reg, 0);
  for (int lane = 1; lane < kWarpSize; ++lane) {
    if (warp.get(reg, lane) == value) continue;
    report_matrix(warp, op, FindingType::kWarpMaskArgumentsDiffer, lane)
        ->facts.set(fact::kArgument, argument);
    warp.state->halt(kIllegalInstruction);
  }
  return value;
}

Finding* report_matrix(Warp& warp, const Op& op, FindingType type, int lane) {
  Reporter& reporter = warp.state->reporter;
  Finding* finding = reporter.add(type, op.pc);
  if (finding == nullptr) return nullptr;
  finding->sites.push_back(reporter.site("call", warp, lane, op.pc));
  const std::string& spelling = warp.context->program.instructions[op.pc].spelling;
  finding->facts.set(fact::kInstruction, spelling.substr(0, spelling.find(".sync")));
  return finding;
}

}  // namespace warpbook::sim::engine
