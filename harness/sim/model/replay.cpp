#include "sim/model/replay.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <queue>

namespace warpbook::sim::model {
namespace {

constexpr int kServers = kDram + 1;  // The limits that a warp queues for.
constexpr int kQueues = static_cast<int>(AsyncQueue::kCluster) + 1;
constexpr double kMostReplayedActions = 1 << 20;
constexpr double kMostWaves = 4;
// A warp issues in order, so its waits for different parts overlap only in part.
constexpr double kWithinWarp = 1.15;

using Busy = std::array<double, kServers>;  // In cycles.

bool is_per_scheduler(int limit) { return limit < kLoadStore; }

// What each instruction asks of an SM each time it runs.
struct Uses {
  Uses(const LaunchTally& tally, const std::vector<Demand>& demands,
       const std::vector<double>& cycles)
      : cycles_before(cycles.size() + 1), busy_before(cycles.size() + 1), later(cycles.size()) {
    std::partial_sum(cycles.begin(), cycles.end(), cycles_before.begin() + 1);
    for (std::size_t pc = 0; pc < demands.size(); ++pc) {
      busy_before[pc + 1] = busy_before[pc];
      const InstructionInfo& info = tally.code.steps[pc].info;
      const AccessTally* access = tally.accesses[pc].get();
      for (int limit = 0; limit < kServers && tally.counts.warps[pc] != 0; ++limit) {
        // The SMs are equally busy, so each has an equal part of L2 and DRAM.
        const double sharers = is_per_scheduler(limit) ? tally.gpu.schedulers_per_sm
                               : limit >= kL2          ? tally.occupancy.sms
                                                       : 1;
        const double total =
            demands[pc].seconds[limit] * sharers / tally.gpu.cycle_seconds() / tally.scale();
        // A cp.async goes through L1 as a load does, and waits its turn there.
        if (!issues_work(info) || limit == kIssue || (limit == kLoadStore && info.memory)) {
          busy_before[pc + 1][limit] += total / static_cast<double>(tally.counts.warps[pc]);
        } else {
          const std::uint64_t issues = access ? access->copies.issues : tally.counts.warps[pc];
          later[pc][limit] = total / std::max(1.0, static_cast<double>(issues));
        }
      }
    }
  }

  // These two are sums over the lower pcs, of what the warp waits for.
  std::vector<double> cycles_before;
  std::vector<Busy> busy_before;
  std::vector<Busy> later;  // What asynchronous work needs once it has been issued.
};

class Replay {
 public:
  Replay(const LaunchTally& tally, const std::vector<Demand>& demands, const Uses& uses,
         Hardware hardware)
      : tally_(tally),
        trace_(tally.trace.longest()),
        demands_(demands),
        uses_(uses),
        hardware_(hardware),
        slots_(tally.occupancy.blocks_per_sm),
        warps_(slots_.size() * trace_.warps.size()),
        free_at_(hardware == Hardware::kShared ? tally.gpu.schedulers_per_sm : warps_.size()) {}

  // The cycles that `blocks` copies of the trace take.
  double run(int blocks) {
    blocks_left_ = blocks;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) start_block(slot, 0);
    while (!ready_.empty()) {
      const std::size_t index = ready_.top().second;
      ready_.pop();
      advance(index);
    }
    return std::ranges::max(slots_, {}, &Slot::ends_at).ends_at;
  }

 private:
  using Action = Trace::Action;

  struct Runner {
    double now = 0;
    std::size_t next = 0;
    std::array<double, kQueues> done_at{};  // All its work on that queue.
    std::array<std::deque<double>, kQueues> groups{};
  };
  struct SyncObject {
    int missing = 0;
    double opens_at = 0;
    std::vector<std::size_t> waiters{};
  };
  struct Slot {
    std::vector<SyncObject> sync_objects;
    std::size_t running = 0;
    double ends_at = 0;
  };

  void start_block(std::size_t slot, double now) {
    if (blocks_left_-- <= 0) return;
    slots_[slot].running = trace_.warps.size();
    slots_[slot].sync_objects.clear();
    for (const int arrivals : trace_.arrivals) slots_[slot].sync_objects.push_back({arrivals});
    for (std::size_t warp = 0; warp < trace_.warps.size(); ++warp) {
      const std::size_t index = slot * trace_.warps.size() + warp;
      warps_[index] = {now};
      ready_.emplace(now, index);
    }
  }

  void finish(const Runner& warp, std::size_t slot) {
    double& ends_at = slots_[slot].ends_at;
    ends_at = std::max({ends_at, warp.now, std::ranges::max(warp.done_at)});
    if (--slots_[slot].running > 0) return;
    start_block(slot, ends_at + tally_.gpu.latency.block_turnaround);
  }

  // Takes one action. The earliest warp goes first, so each part serves requests in order of time.
  void advance(std::size_t index) {
    Runner& warp = warps_[index];
    const std::size_t slot = index / trace_.warps.size();
    const std::vector<Action>& actions = trace_.warps[index % trace_.warps.size()];
    if (warp.next == actions.size()) return finish(warp, slot);
    const Action& action = actions[warp.next];
    double& done_at = warp.done_at[static_cast<int>(action.queue)];
    std::deque<double>& groups = warp.groups[static_cast<int>(action.queue)];
    switch (action.kind) {
      case Action::Kind::kRun:
        warp.now = end_of_run(index, action.subject, action.end);
        break;
      case Action::Kind::kIssue:
        done_at = std::max(done_at, end_of_work(index, action.subject));
        break;
      case Action::Kind::kCommit:
        groups.push_back(done_at);
        break;
      case Action::Kind::kWaitGroups:
        for (; groups.size() > action.subject; groups.pop_front()) {
          warp.now = std::max(warp.now, groups.front());
        }
        break;
      case Action::Kind::kArrive:
        arrive(slots_[slot].sync_objects[action.subject], warp.now);
        break;
      case Action::Kind::kWorkArrives:
        arrive(slots_[slot].sync_objects[action.subject], std::max(warp.now, done_at));
        break;
      case Action::Kind::kWait: {
        SyncObject& awaited = slots_[slot].sync_objects[action.subject];
        if (awaited.missing > 0) return awaited.waiters.push_back(index);
        if (action.subject != 0) warp.now = std::max(warp.now, awaited.opens_at);
      }
    }
    ++warp.next;
    ready_.emplace(warp.now, index);
  }

  void arrive(SyncObject& sync_object, double at) {
    sync_object.opens_at = std::max(sync_object.opens_at, at);
    if (--sync_object.missing > 0) return;
    for (const std::size_t index : sync_object.waiters) ready_.emplace(sync_object.opens_at, index);
  }

  // When the part will have served a request that the warp makes now.
  double reserve(std::size_t index, int limit, double cycles) {
    const double now = warps_[index].now;
    if (cycles <= 0) return now;
    const bool is_one_for_all = hardware_ == Hardware::kShared && !is_per_scheduler(limit);
    double& free_at = free_at_[is_one_for_all ? 0 : index % free_at_.size()][limit];
    return free_at = std::max(free_at, now) + cycles;
  }

  double end_of_run(std::size_t index, std::uint32_t first, std::uint32_t end) {
    const double now = warps_[index].now;
    Busy waits;
    for (int limit = 0; limit < kServers; ++limit) {
      const double cycles = uses_.busy_before[end][limit] - uses_.busy_before[first][limit];
      waits[limit] = reserve(index, limit, cycles) - now;
    }
    return now + std::max(uses_.cycles_before[end] - uses_.cycles_before[first],
                          soft_maximum(waits, kWithinWarp));
  }

  double end_of_work(std::size_t index, std::uint32_t pc) {
    double ends_at = 0;
    for (int limit = 0; limit < kServers; ++limit) {
      // Shared memory takes the bytes as they come, so its queue and the delay overlap.
      const double delay = limit == kLoadStore ? 0 : demands_[pc].work_latency;
      ends_at = std::max(ends_at, reserve(index, limit, uses_.later[pc][limit]) + delay);
    }
    return ends_at;
  }

  using Turn = std::pair<double, std::size_t>;

  const LaunchTally& tally_;
  const Trace& trace_;
  const std::vector<Demand>& demands_;
  const Uses& uses_;
  const Hardware hardware_;
  int blocks_left_ = 0;
  std::vector<Slot> slots_;
  std::vector<Runner> warps_;  // Slot after slot.
  std::vector<Busy> free_at_;  // By scheduler. The first also has the parts that there is one of.
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> ready_;
};

}  // namespace

double replay_seconds(const LaunchTally& tally, const std::vector<Demand>& demands,
                      const std::vector<double>& cycles, Hardware hardware) {
  const Trace& trace = tally.trace.longest();
  const Occupancy& occupancy = tally.occupancy;
  if (trace.instructions == 0) return 0;
  // After a few waves, the blocks of an SM have fallen into their lasting rhythm.
  const double actions_per_wave = static_cast<double>(trace.actions) * occupancy.blocks_per_sm;
  const double waves =
      std::clamp(std::floor(kMostReplayedActions / actions_per_wave), 1.0, kMostWaves);
  const double blocks = std::min(occupancy.busiest_blocks, waves * occupancy.blocks_per_sm);
  const Uses uses(tally, demands, cycles);
  const double replayed = Replay(tally, demands, uses, hardware).run(static_cast<int>(blocks));

  // Other blocks may be longer or shorter than the one that was traced.
  const double instructions =
      std::accumulate(tally.counts.warps.begin(), tally.counts.warps.end(), 0.0);
  const double mean_length =
      instructions / tally.blocks_run() / static_cast<double>(trace.instructions);
  const double greatest_length =
      static_cast<double>(tally.counts.longest_warp) / static_cast<double>(trace.longest_warp);
  return replayed * tally.gpu.cycle_seconds() *
         std::max(mean_length * occupancy.busiest_blocks / blocks,
                  greatest_length / std::ceil(blocks / occupancy.blocks_per_sm));
}

}  // namespace warpbook::sim::model
