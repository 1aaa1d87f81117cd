#include "sim/execute/watchdog.h"

#include <algorithm>
#include <limits>

#include "sim/asynchronous/cluster.h"

namespace warpbook::sim::engine {
namespace {

// The part of the budget after which finished blocks forecast the whole grid's need.
constexpr double kForecastShare = 64;
// How far over the budget a forecast must be, since the first blocks may be the busiest.
constexpr double kForecastMargin = 2;
// A counter that is this much overdue belonged to an inner loop, and forecast nothing.
constexpr double kOverdue = 1.25;
// Starting a warp takes as long as this many instructions.
constexpr std::uint64_t kWarpStartCost = 32;
constexpr std::size_t kProbedOpsPerWarp = 1 << 15;
constexpr std::size_t kProbedOpsInAll = 1 << 22;
constexpr int kMostStallsWithoutCounter = 8;
constexpr std::uint64_t kInstructionsPerProgress = 1 << 20;

}  // namespace

// A loop's condition says more than its first statement, and often comes last.
std::uint32_t loop_pc(const Program& program, const Path& path) {
  const BasicBlock& basic_block = program.basic_blocks[path.basic_block];
  std::uint32_t pc = basic_block.first_pc + basic_block.length - 1;
  const auto has_line = [&](std::uint32_t at) {
    const DeviceSite* site = program.instructions[at].site;
    return site != nullptr && !site->empty() && site->back().line != 0;
  };
  while (pc > 0 && !has_line(pc)) --pc;
  return pc;
}

Watchdog::Watchdog(LaunchState& state, bool may_sample)
    : state_(state),
      launch_(state.context.launch),
      blocks_(launch_.grid.count() / launch_.cluster.count()),
      may_sample_(may_sample) {}

double Watchdog::budget() const {
  return launch_.instruction_budget != 0 ? static_cast<double>(launch_.instruction_budget)
                                         : std::numeric_limits<double>::infinity();
}

bool Watchdog::is_over_budget() const {
  return static_cast<double>(state_.result.instructions) > budget();
}

double Watchdog::mean_instructions() const {
  return static_cast<double>(finished_instructions_) / static_cast<double>(finished_);
}

// Every warp executes at least the kernel's first basic block. A patient launch runs some blocks
// all the same, to learn what it needs.
void Watchdog::check_grid() {
  show_progress();
  const std::uint64_t warps = (launch_.block.count() + kWarpSize - 1) / kWarpSize;
  const std::uint64_t per_block =
      warps * (kWarpStartCost + state_.context.program.basic_blocks[0].length);
  if (may_sample_ || launch_.is_patient || blocks_ == 1) return;
  if (static_cast<double>(per_block) * static_cast<double>(launch_.grid.count()) > budget()) {
    stop(FindingType::kHangTooMuchWork, nullptr);
  }
}

void Watchdog::on_block_finished(const Block& block) {
  finished_instructions_ += block.issued;
  ++finished_;
  state_.stall.restart();
  if (!probes_.empty()) probes_.clear();
  first_forecast_.reset();
  stalls_without_counter_ = 0;
  show_progress();
  if (finished_ == blocks_) return;
  const double needed = mean_instructions() * static_cast<double>(blocks_);
  const bool can_forecast =
      !may_sample_ && static_cast<double>(finished_instructions_) >= budget() / kForecastShare;
  if (is_over_budget() || (can_forecast && needed > kForecastMargin * budget())) {
    stop(FindingType::kHangTooMuchWork, nullptr, needed);
  }
}

void Watchdog::after_turn(const Block& block, Blocks resident) {
  show_progress();
  if (is_over_budget() && finished_instructions_ > state_.result.instructions / 2) {
    stop(FindingType::kHangTooMuchWork, nullptr,
         mean_instructions() * static_cast<double>(blocks_));
  }
  if (is_over_budget() && !launch_.is_patient) stop(FindingType::kHangBudget, &block);
  if (probes_.empty()) {
    if (is_over_budget() || state_.stall.has_run_out(state_)) attach_probes(resident);
  } else if (++probed_turns_ >= probed_blocks_ && state_.result.instructions >= probes_until_) {
    judge(read_probes(resident), block);
    state_.stall.restart();
  }
}

void Watchdog::attach_probes(Blocks resident) {
  const std::size_t warps =
      resident.size() * launch_.cluster.count() * resident.front()->warps.size();
  const std::size_t window = std::min(kProbedOpsPerWarp, kProbedOpsInAll / warps);
  for (const std::unique_ptr<Block>& block : resident) {
    each_block(*block, [&](Block& each) {
      for (Warp& warp : each.warps) {
        if (warp.live != 0) probes_.emplace_back(warp, window);
      }
    });
  }
  probed_blocks_ = resident.size();
  probed_turns_ = 0;
  probes_until_ = state_.result.instructions + 2 * window * probes_.size();
}

Watchdog::Forecast Watchdog::read_probes(Blocks resident) {
  Forecast forecast;
  forecast.may_end = resident.size() != probed_blocks_;  // Nothing is known of the newcomers.
  double likely_left = 0;
  double least_left = 0;
  for (LoopProbe& probe : probes_) {
    const Outlook outlook = probe.outlook();
    forecast.may_end |= outlook.may_end;
    forecast.has_counter |= outlook.instructions_left.has_value();
    likely_left += outlook.instructions_left.value_or(0);
    if (outlook.has_one_exit) least_left += outlook.instructions_left.value_or(0);
  }
  probes_.clear();
  const auto done = static_cast<double>(state_.result.instructions);
  const double started_share =
      may_sample_ ? 1
                  : static_cast<double>(finished_ + resident.size()) / static_cast<double>(blocks_);
  forecast.resident = done + likely_left;
  forecast.likely = forecast.resident / started_share;
  forecast.least = least_left > 0 ? (done + least_left) / started_share : 0;
  return forecast;
}

void Watchdog::judge(const Forecast& forecast, const Block& block) {
  if (!forecast.may_end) stop(FindingType::kHangNoProgress, &block);
  if (forecast.least > kForecastMargin * budget()) {
    stop(FindingType::kHangTooMuchWork, &block, forecast.likely);
  }
  if (!first_forecast_) first_forecast_ = forecast;
  const auto done = static_cast<double>(state_.result.instructions);
  const bool is_on_schedule =
      first_forecast_->has_counter && done <= kOverdue * first_forecast_->resident;
  if (!launch_.is_patient) {
    if (!is_on_schedule) stop(FindingType::kHangBudget, &block);
    // Weighed, so that a loop of slow instructions is hopeless sooner.
    const double weight = static_cast<double>(work_so_far(state_)) / done;
    if (weight * forecast.likely <= budget()) return;
    stop(forecast.least > 0 ? FindingType::kHangTooMuchWork : FindingType::kHangBudget, &block);
  }
  if (!forecast.has_counter) ++stalls_without_counter_;
  if (is_over_budget() || stalls_without_counter_ == kMostStallsWithoutCounter) {
    const bool is_known = is_on_schedule && forecast.likely > kOverdue * done;
    stop(FindingType::kHangTooMuchWork, &block, is_known ? forecast.likely : 0);
  }
}

void Watchdog::show_progress() {
  if (state_.result.instructions < next_progress_ || !launch_.on_progress) return;
  next_progress_ = state_.result.instructions + kInstructionsPerProgress;
  const auto done = static_cast<double>(state_.result.instructions);
  std::optional<double> share;
  if (finished_ > 0) share = static_cast<double>(finished_) / static_cast<double>(blocks_);
  if (first_forecast_ && first_forecast_->has_counter && done < first_forecast_->resident) {
    share = done / first_forecast_->likely;
  }
  launch_.on_progress(share);
}

void Watchdog::stop(FindingType type, const Block* block, double needed) {
  Finding& finding = *state_.reporter.add(type, 0);
  const bool is_stalled = !is_over_budget() && type != FindingType::kHangTooMuchWork;
  finding.facts.set(fact::kBudget,
                    is_stalled ? state_.result.instructions : launch_.instruction_budget);
  finding.facts.set(fact::kInstructions, state_.result.instructions);
  finding.facts.set(fact::kBlocks, launch_.grid.count());
  finding.facts.set(fact::kBlocksFinished, finished_ * launch_.cluster.count());
  if (needed > 0)
    finding.facts.set(fact::kNeeded, static_cast<std::int64_t>(std::min(needed, 1e18)));
  if (block != nullptr) {
    if (block->cluster) block = *std::ranges::find_if(block->cluster->blocks, &Block::live_warps);
    const Warp& warp = *std::ranges::max_element(
        block->warps, {}, [](const Warp& each) { return each.live != 0 ? each.issued + 1 : 0; });
    const Path& path = *std::ranges::max_element(
        warp.paths, {}, [](const Path& each) { return each.state == Path::State::kReady; });
    finding.sites.push_back(state_.reporter.site("loop", warp, first_lane(path.lanes),
                                                 loop_pc(state_.context.program, path)));
  }
  state_.halt(kLaunchTimeout);
}

}  // namespace warpbook::sim::engine
