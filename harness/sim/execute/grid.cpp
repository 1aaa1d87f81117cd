// Runs a grid: one block at a time, and more side by side only when that one has to wait.
// In a launch with clusters, "block" here means a whole cluster, for which its first block stands.
#include <algorithm>

#include "sim/asynchronous/cluster.h"
#include "sim/execute/block_order.h"
#include "sim/execute/look_ahead.h"
#include "sim/execute/waits.h"
#include "sim/execute/watchdog.h"
#include "sim/model/model.h"

namespace warpbook::sim::engine {
namespace {

// The part of a sample that is spent on the first blocks, to learn how much work a block is.
constexpr std::uint64_t kProbeShare = 16;

class Grid {
 public:
  explicit Grid(LaunchState& state)
      : state_(state),
        launch_(state.context.launch),
        cluster_size_(launch_.cluster.count()),
        blocks_(launch_.grid.count() / cluster_size_),
        order_(blocks_, launch_.seed, launch_.reverses_order),
        may_sample_(launch_.sample_above != 0 && !launch_.cooperative),
        watchdog_(state, may_sample_) {
    const int per_sm =
        model::resident_blocks(state.context.gpu, static_cast<int>(launch_.block.count()),
                               launch_.registers_per_thread, state.context.shared_bytes);
    residency_ = launch_.cooperative
                     ? blocks_
                     : std::max<std::uint64_t>(
                           state.context.gpu.sms * std::max(per_sm, 1) / cluster_size_, 1);
  }

  void run() {
    try {
      watchdog_.check_grid();
      while ((!resident_.empty() || start_next()) && !state_.result.lower_bound) take_turns();
    } catch (const Halt&) {
      state_.result.stopped = true;
    }
    if (state_.result.lower_bound && resident_.size() == 1) forecast(*resident_.front());
    while (!resident_.empty()) retire(resident_.size() - 1);
    state_.counts.blocks_run = order_.started() * cluster_size_;
    state_.result.sampled |=
        state_.result.lower_bound || (!state_.result.stopped && order_.started() < blocks_);
    if (state_.result.sampled && order_.started() < blocks_) send_scouts();
  }

 private:
  void forecast(Block& unfinished) {
    const std::optional<double> length = forecast_length(state_.context, unfinished);
    if (!length) return;
    state_.result.lower_bound = false;
    state_.result.sampled = true;
    state_.counts.blocks_forecast = static_cast<double>(cluster_size_) * (1 - 1 / *length);
    for (Warp& warp : unfinished.warps) {
      warp.issued = static_cast<std::uint64_t>(static_cast<double>(warp.issued) * *length);
    }
  }

  void send_scouts() const {
    for (Observer* observer : launch_.observers) {
      Observer* scout = observer->scout();
      if (scout != nullptr) scout_first_wave(state_.context, std::min(blocks_, residency_), *scout);
    }
  }

  bool start_next() {
    const std::optional<std::uint64_t> index = order_.next();
    if (!index) return false;
    if (idle_.empty()) add_slot();
    Block& block = *resident_.emplace_back(std::move(idle_.back()));
    idle_.pop_back();
    start_cluster(state_, block, *index);
    each_block(block, [&](const Block& each) {
      for (Observer* observer : launch_.observers) observer->on_block_begin(each.index, each.slot);
    });
    return true;
  }

  void add_slot() {
    const Program& program = state_.context.program;
    const std::uint64_t per_thread =
        program.register_bytes / kWarpSize + 2 * std::uint64_t{program.info.local_bytes};
    if ((resident_.size() + 1) * cluster_size_ * launch_.block.count() * per_thread >
        kMaxResidentBytes) {
      throw Unsupported("blocks that wait for one another and need over 4 GiB for their threads");
    }
    idle_.push_back(make_cluster(state_, static_cast<int>(resident_.size())));
  }

  void retire(std::size_t position) {
    const Block& block = *idle_.emplace_back(std::move(resident_[position]));
    resident_.erase(resident_.begin() + static_cast<std::ptrdiff_t>(position));
    each_block(block, [&](const Block& each) {
      for (const Warp& warp : each.warps) {
        state_.counts.longest_warp = std::max(state_.counts.longest_warp, warp.issued);
      }
      for (Observer* observer : launch_.observers) observer->on_block_end(each.index, each.slot);
    });
  }

  void take_turns() {
    bool advanced = false;  // Some block got on without waiting for another.
    bool ran = false;
    for (std::size_t position = 0; position < resident_.size();) {
      Block& block = *resident_[position];
      const std::uint64_t before = block.issued;
      const Progress progress = run_cluster(state_, block);
      state_.result.instructions += block.issued - before;
      ran |= block.issued != before;
      advanced |= progress == Progress::kFinished || progress == Progress::kBusy;
      if (progress == Progress::kFinished) {
        finish(position);
        continue;
      }
      if (may_sample_ && block.issued > launch_.sample_above) {
        state_.result.lower_bound = true;
        return;
      }
      each_block(block, [&](Block& each) {
        if (progress != Progress::kStuck || each.live_warps == 0) return;
        if (report_barrier_deadlock(state_, each)) state_.halt(kLaunchTimeout);
      });
      watchdog_.after_turn(block, resident_);
      ++position;
    }
    if (advanced || start_more()) return;
    if (ran) return;
    if (!order_.is_sampling()) report_hang();
    // The sample waits for blocks that it left out, so it has to be the whole grid after all.
    order_.stop_sampling();
    residency_ *= 2;
  }

  void finish(std::size_t position) {
    const Block& block = *resident_[position];
    if (block.cluster) {
      for (Observer* observer : launch_.observers) observer->on_cluster_finished(block.slot);
    }
    retire(position);
    watchdog_.on_block_finished(block);
    if (may_sample_ && !has_sampled_) consider_sampling();
  }

  // In growing batches, since each round looks at all that are resident.
  bool start_more() {
    const std::size_t before = resident_.size();
    const std::uint64_t wanted = std::min<std::uint64_t>(before + before / 2 + 1, residency_);
    while (resident_.size() < wanted && start_next()) {
    }
    return resident_.size() > before;
  }

  void consider_sampling() {
    const std::uint64_t allowance = launch_.sample_instructions;
    if (watchdog_.finished_instructions() < std::min(allowance, launch_.sample_above) / kProbeShare)
      return;
    const double per_block = watchdog_.mean_instructions();
    if (per_block * static_cast<double>(blocks_) <= static_cast<double>(launch_.sample_above))
      return;
    const std::uint64_t left = allowance - std::min(allowance, state_.result.instructions);
    order_.sample(static_cast<std::uint64_t>(static_cast<double>(left) / per_block));
    has_sampled_ = true;
  }

  [[noreturn]] void report_hang() {
    for (const std::unique_ptr<Block>& block : resident_) {
      each_block(*block, [&](const Block& each) {
        for (const Warp& warp : each.warps) {
          for (const Path& path : warp.paths) {
            if (path.state == Path::State::kParked) report_parked(warp, path);
          }
        }
      });
      report_deadlocks(state_, *block);
    }
    state_.halt(kLaunchTimeout);
  }

  void report_parked(const Warp& warp, const Path& path) {
    const bool waits = !path.awaited->empty();
    const std::uint32_t pc =
        waits ? path.awaited->back().pc : loop_pc(state_.context.program, path);
    Finding* finding =
        state_.reporter.add(waits ? FindingType::kHangSpinWait : FindingType::kHangEndlessLoop, pc,
                            kNone, std::popcount(path.lanes));
    if (finding == nullptr) return;
    finding->sites.push_back(state_.reporter.site("loop", warp, first_lane(path.lanes), pc));
    finding->facts.set(fact::kBlocksNotStarted, (blocks_ - order_.started()) * cluster_size_);
  }

  LaunchState& state_;
  const Launch& launch_;
  const std::uint64_t cluster_size_;
  const std::uint64_t blocks_;
  BlockOrder order_;
  const bool may_sample_;
  bool has_sampled_ = false;
  std::uint64_t residency_ = 0;
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<std::unique_ptr<Block>> idle_;
  Watchdog watchdog_;  // Last, since its probes point into the blocks.
};

}  // namespace

void run_grid(LaunchState& state) { Grid(state).run(); }

}  // namespace warpbook::sim::engine
