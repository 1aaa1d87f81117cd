#include "sim/model/latency.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpbook::sim::model {
namespace {

// Walks the code once, as a warp would with every basic block scheduled ideally: an instruction
// starts when its operands are ready, and the block ends when all of its instructions have started.
// A result may still be under way then, and holds up the later block that uses it.
class Scoreboard {
 public:
  Scoreboard(const LaunchTally& tally, const std::vector<Demand>& demands)
      : tally_(tally), demands_(demands), results_(tally.code.value_count) {}

  // `runs` says how often a warp executes each pc. Returns the cycles that each pc is to blame for.
  std::vector<double> walk(const std::vector<double>& runs) {
    std::vector<double> blame(runs.size());
    for (std::size_t begin = 0, end = 0; begin < runs.size(); begin = end) {
      end = begin + 1;
      while (end < runs.size() && !tally_.code.steps[end].info.starts_basic_block &&
             !tally_.code.steps[end - 1].info.is(Unit::kBarrier)) {
        ++end;
      }
      if (runs[begin] > 0) walk_block(begin, end, runs, blame);
    }
    return blame;
  }

 private:
  struct Result {
    double ready = 0;
    std::size_t pc = 0;
  };

  void walk_block(std::size_t begin, std::size_t end, const std::vector<double>& runs,
                  std::vector<double>& blame) {
    double issues = 0;
    double weights = 0;
    double last_start = now_;
    double last_result = now_;
    double last_global_store = now_;
    double last_shared_store = now_;
    double in_order = 0;  // Cycles in which the warp can do nothing else.
    Result inherited{now_, begin};
    std::vector<double> loads;

    for (std::size_t pc = begin; pc < end; ++pc) {
      const Step& step = tally_.code.steps[pc];
      const Demand& demand = demands_[pc];
      double start = now_;
      for (const ValueId source : step.info.reads) {
        const Result& result = results_[source];
        start = std::max(start, result.ready);
        if (result.pc < begin && result.ready > inherited.ready) inherited = result;
      }
      if (const AccessTally* access = tally_.accesses[pc].get(); access && !step.info.async) {
        // The compiler cannot move a load above a store that might be to the same place.
        double& last_store = access->flows.empty() ? last_shared_store : last_global_store;
        if (!is_read_only(step.info)) start = std::max(start, last_store);
        if (step.info.is(AccessKind::kStore) || step.info.is(AccessKind::kAtomic)) {
          last_store = start;
        } else if (demand.issues > 0) {
          if (std::ssize(loads) >= tally_.gpu.loads_in_flight) {
            start = std::max(start, loads[loads.size() - tally_.gpu.loads_in_flight]);
          }
          loads.push_back(start + demand.latency);
        }
      }
      for (const ValueId result : step.results) results_[result] = {start + demand.latency, pc};
      if (!step.results.empty()) last_result = std::max(last_result, start + demand.latency);
      if (is_in_order(step)) in_order += demand.latency;
      last_start = std::max(last_start, start);
      issues += demand.issues;
      weights += weight(pc);
    }

    // The next round of a loop needs this round's results.
    const bool loops =
        end < runs.size() && runs[begin] > 2 * runs[end] && runs[begin] > 2 * runs.front();
    const double length = std::max((loops ? last_result : last_start) - now_, issues) + in_order;
    const double waited = std::min(length, inherited.ready - now_);
    blame[inherited.pc] += waited * std::min(runs[inherited.pc], runs[begin]);
    for (std::size_t pc = begin; pc < end && weights > 0; ++pc) {
      blame[pc] += (length - waited) * runs[begin] * weight(pc) / weights;
    }
    now_ += length;
  }

  static bool is_read_only(const InstructionInfo& info) {
    if (!info.memory) return info.is(Unit::kTexture);
    return info.memory->non_coherent || info.memory->space == StateSpace::kConstant;
  }

  static bool is_in_order(const Step& step) {
    return step.info.is(Unit::kBranch) || step.info.is(Unit::kBarrier) ||
           step.info.is(Unit::kFence) || is_bulk_copy(step.info);
  }

  double weight(std::size_t pc) const {
    const Step& step = tally_.code.steps[pc];
    const bool awaited = !step.results.empty() || is_in_order(step);
    return demands_[pc].issues + (awaited ? demands_[pc].latency : 0);
  }

  const LaunchTally& tally_;
  const std::vector<Demand>& demands_;
  std::vector<Result> results_;
  double now_ = 0;
};

// How often a block's busiest warp executes each pc. Only accesses are counted by warp, so the
// rest of a basic block goes by them.
std::vector<double> busiest_warp_runs(const LaunchTally& tally) {
  const std::vector<Step>& steps = tally.code.steps;
  const double blocks_run = tally.blocks_run();
  std::vector<double> runs(steps.size());
  for (std::size_t begin = 0, end = 0; begin < steps.size(); begin = end) {
    const double per_block = static_cast<double>(tally.counts.warps[begin]) / blocks_run;
    double most = std::max(per_block / tally.occupancy.warps_per_block, std::min(1.0, per_block));
    do {
      if (const AccessTally* access = tally.accesses[end].get()) {
        const std::uint64_t requests = std::ranges::max(access->requests_by_warp);
        most = std::max(most, static_cast<double>(requests) / blocks_run);
      }
    } while (++end < steps.size() && !steps[end].info.starts_basic_block);
    for (std::size_t pc = begin; pc < end; ++pc) runs[pc] = most;
  }
  return runs;
}

double sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

Latency latency(const LaunchTally& tally, const std::vector<Demand>& demands) {
  const Occupancy& occupancy = tally.occupancy;
  if (tally.counts.blocks_run == 0 || demands.empty()) {
    return {.shares = std::vector<double>(demands.size())};
  }
  const std::vector<double> busiest = busiest_warp_runs(tally);
  // Up to the last barrier every warp waits for the busiest. After it, each leaves when it is done.
  std::vector<double> typical = busiest;
  for (std::size_t pc = typical.size(); pc-- > 0;) {
    if (tally.code.steps[pc].info.is(Unit::kBarrier) && tally.counts.warps[pc] != 0) break;
    typical[pc] =
        tally.scaled(tally.counts.warps[pc]) / occupancy.blocks / occupancy.warps_per_block;
  }

  Latency result{.shares = Scoreboard(tally, demands).walk(busiest)};
  for (std::size_t pc = 0; pc < busiest.size(); ++pc) {
    result.cycles.push_back(busiest[pc] > 0 ? result.shares[pc] / busiest[pc] : 0);
  }
  const double block_cycles = sum(result.shares);
  const double warp_cycles = sum(Scoreboard(tally, demands).walk(typical));
  const auto in_waves = [&](double cycles, int blocks_at_once) {
    const double waves = std::ceil(occupancy.busiest_blocks / blocks_at_once);
    return waves * cycles + (waves - 1) * tally.gpu.latency.block_turnaround;
  };
  // Blocks may differ, and the launch lasts as long as its slowest.
  const double straggler =
      block_cycles * static_cast<double>(tally.counts.longest_warp) / std::max(1.0, sum(busiest));
  result.seconds = tally.gpu.cycle_seconds() *
                   std::max({in_waves(warp_cycles, occupancy.block_limit),
                             in_waves(block_cycles, occupancy.block_limit_by_shared), straggler});
  for (double& share : result.shares) share /= std::max(1.0, block_cycles);
  return result;
}

}  // namespace warpbook::sim::model
