// Which lanes of a warp run next.
// Lanes wait at a reconvergence point while any others of the warp can run. Once none can, they go
// on without those that have not come, so that the holder of a lock never waits for its rivals.
#include <algorithm>

#include "sim/execute/waits.h"

namespace warpbook::sim::engine {
namespace {

using State = Path::State;

// Moves the path at `index` to the end, together with any that are in the same place.
void choose(Warp& warp, std::size_t index) {
  std::vector<Path>& paths = warp.paths;
  if (index + 1 != paths.size()) {
    std::rotate(paths.begin() + index, paths.begin() + index + 1, paths.end());
  }
  for (std::size_t i = paths.size() - 1; i-- > 0;) {
    Path& chosen = paths.back();
    const Path& other = paths[i];
    if (other.state == chosen.state && other.basic_block == chosen.basic_block &&
        other.depth == chosen.depth && other.reconvergence == chosen.reconvergence) {
      chosen.lanes |= other.lanes;
      paths.erase(paths.begin() + i);
    }
  }
}

bool reconverge_innermost(Warp& warp) {
  std::size_t innermost = kNone;
  for (std::size_t i = 0; i < warp.paths.size(); ++i) {
    const Path& path = warp.paths[i];
    if (path.state != State::kReconverging) continue;
    if (innermost == kNone ||
        path.reconvergence->nesting > warp.paths[innermost].reconvergence->nesting)
      innermost = i;
  }
  if (innermost == kNone) return false;
  choose(warp, innermost);
  Path& path = warp.paths.back();
  path.reconvergence = std::shared_ptr(path.reconvergence->outer);
  path.state = State::kReady;
  return true;
}

bool wake_parked(Warp& warp) {
  bool woke = false;
  for (Path& path : warp.paths) {
    if (path.state != State::kParked) continue;
    const auto has_changed = [&](const Read& read) { return read.has_changed(warp.state->frees); };
    if (std::ranges::none_of(*path.awaited, has_changed)) continue;
    path.state = State::kReady;
    path.awaited.reset();
    woke = true;
  }
  return woke;
}

}  // namespace

bool select_path(Warp& warp) {
  std::vector<Path>& paths = warp.paths;
  while (!paths.empty()) {
    bool at_collective = false;
    bool parked = false;
    bool waiting = false;
    for (std::size_t i = paths.size(); i-- > 0;) {
      if (paths[i].state == State::kReady) {
        choose(warp, i);
        if (paths.size() == 1) paths.back().reconvergence.reset();
        return true;
      }
      at_collective |= paths[i].state == State::kAtCollective;
      parked |= paths[i].state == State::kParked;
      waiting |= paths[i].state == State::kWaiting;
    }
    if (at_collective && complete_collectives(warp)) continue;
    if (parked && wake_parked(warp)) continue;
    if (waiting && complete_waits(warp)) continue;
    if (waiting && holds_lanes_back(warp)) return false;
    if (reconverge_innermost(warp)) continue;
    if (!at_collective || parked || waiting) return false;
    force_collective(warp);
  }
  return false;
}

Path& split_off(Warp& warp, LaneMask lanes, std::uint32_t basic_block) {
  Path& last = warp.paths.back();
  last.lanes &= ~lanes;
  Path path{.basic_block = basic_block,
            .lanes = lanes,
            .depth = last.depth,
            .last_condition = last.last_condition,
            .reconvergence = last.reconvergence,
            .awaited = {}};
  return *warp.paths.insert(warp.paths.end() - 1, std::move(path));
}

void add_reconvergence_point(Warp& warp, std::uint32_t basic_block, std::uint32_t depth) {
  std::shared_ptr<const ReconvergencePoint>& reconvergence = warp.paths.back().reconvergence;
  if (reconvergence && reconvergence->basic_block == basic_block && reconvergence->depth == depth)
    return;
  reconvergence = std::make_shared<const ReconvergencePoint>(ReconvergencePoint{
      basic_block, depth, reconvergence ? reconvergence->nesting + 1 : 0, reconvergence});
}

void exit_lanes(Warp& warp, LaneMask lanes) {
  if (Barrier::Arrival& first = warp.block->first_exit; first.pc == kNone) {
    first = {warp.paths.back().last_condition, warp.index, first_lane(lanes)};
  }
  if ((warp.paths.back().lanes &= ~lanes) == 0) warp.paths.pop_back();
  warp.live &= ~lanes;
  if (warp.live == 0) warp.block->live_warps &= ~lane_bit(warp.index);
  if (warp.block->busy_barriers != 0) recheck_barriers(warp);
}

bool let_others_run(Warp& warp) {
  std::vector<Path>& paths = warp.paths;
  std::rotate(paths.begin(), paths.end() - 1, paths.end());
  const bool woke = wake_parked(warp);
  const bool met = complete_collectives(warp);
  const bool passed = complete_waits(warp);
  return reconverge_innermost(warp) || woke || met || passed;
}

}  // namespace warpbook::sim::engine
