// Lanes sleep at a wait until its condition holds, so waiting costs no instructions. A wait that
// may fail, such as mbarrier.try_wait, fails only once nothing else in the cluster can run. The
// program may have other plans then, so the warp's next waits fail at once, as polls. If many do
// in a row, it is taken to have none, and sleeps again.
#include "sim/execute/waits.h"

#include <algorithm>

#include "sim/asynchronous/cluster.h"

namespace warpbook::sim::engine {
namespace {

constexpr std::uint32_t kMostFailedWaits = 256;
// So that all of them together outlast a deadline of a second.
constexpr std::uint64_t kTicksPerFailedWait = 1 << 22;

const WaitForm& wait_of(const Warp& warp, const Path& path) {
  const Program& program = warp.context->program;
  const BasicBlock& basic_block = program.basic_blocks[path.basic_block];
  return program.functions[basic_block.function].waits[basic_block.detail];
}

bool may_time_out(const Warp& warp, const Path& path) {
  return path.state == Path::State::kWaiting && warp.failed_waits < kMostFailedWaits &&
         wait_of(warp, path).may_fail;
}

void finish_wait(Warp& warp, Path& path) {
  wait_of(warp, path).finish(warp, warp.context->terminator_of(path.basic_block), path.lanes);
  path.state = Path::State::kReady;
  ++path.basic_block;
}

void fail_wait(Warp& warp, Path& path) {
  ++warp.failed_waits;
  warp.slept += kTicksPerFailedWait;
  finish_wait(warp, path);
}

bool pass_wait(Warp& warp, Path& path) {
  const Op& op = warp.context->terminator_of(path.basic_block);
  if (!wait_of(warp, path).is_ready(warp, op, path.lanes)) return false;
  warp.failed_waits = 0;
  finish_wait(warp, path);
  return true;
}

}  // namespace

void arrive_at_wait(Warp& warp) {
  Path& path = warp.paths.back();
  if (pass_wait(warp, path)) return;
  path.state = Path::State::kWaiting;
  if (warp.failed_waits > 0 && may_time_out(warp, path)) return fail_wait(warp, path);
  warp.watch.stop();
}

bool complete_waits(Warp& warp) {
  bool any = false;
  for (Path& path : warp.paths) {
    if (path.state == Path::State::kWaiting) any |= pass_wait(warp, path);
  }
  return any;
}

bool holds_lanes_back(const Warp& warp) {
  return std::ranges::any_of(warp.paths,
                             [&](const Path& path) { return may_time_out(warp, path); });
}

bool time_out_waits(Block& block) {
  bool any = false;
  for (Warp& warp : block.warps) {
    for (Path& path : warp.paths) {
      if (!may_time_out(warp, path)) continue;
      fail_wait(warp, path);
      any = true;
    }
  }
  return any;
}

void report_deadlocks(LaunchState& state, Block& first) {
  std::vector<std::pair<Deadlock, std::uint32_t>> worst;
  each_block(first, [&](Block& block) {
    for (Warp& warp : block.warps) {
      for (const Path& path : warp.paths) {
        if (path.state != Path::State::kWaiting || wait_of(warp, path).explain == nullptr) continue;
        const Op& op = state.context.terminator_of(path.basic_block);
        Deadlock deadlock = wait_of(warp, path).explain(warp, op, path.lanes);
        if (!worst.empty() && deadlock.blame < worst[0].first.blame) continue;
        if (!worst.empty() && deadlock.blame > worst[0].first.blame) worst.clear();
        worst.emplace_back(std::move(deadlock), op.pc);
      }
    }
  });
  for (auto& [deadlock, pc] : worst) state.reporter.add(std::move(deadlock.finding), pc);
}

}  // namespace warpbook::sim::engine
