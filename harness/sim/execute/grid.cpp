// Runs a grid: one block at a time, and more side by side only when that one has to wait.
// In a launch with clusters, "block" here means a whole cluster, for which its first block stands.
#include <algorithm>

#include "sim/asynchronous/cluster.h"
#include "sim/execute/block_order.h"
#include "sim/execute/waits.h"
#include "sim/model/model.h"

namespace warpbook::sim::engine {
namespace {

// The part of a sample that is spent on the first blocks, to learn how much work a block is.
constexpr std::uint64_t kProbeShare = 16;
// The part of the budget after which the whole grid's need is forecast.
constexpr std::uint64_t kForecastShare = 64;
// Starting a warp takes as long as this many instructions.
constexpr std::uint64_t kWarpStartCost = 32;

class Grid {
 public:
  explicit Grid(LaunchState& state)
      : state_(state),
        launch_(state.context.launch),
        cluster_size_(launch_.cluster.count()),
        blocks_(launch_.grid.count() / cluster_size_),
        order_(blocks_, launch_.seed, launch_.reverses_order),
        may_sample_(launch_.sample_above != 0 && !launch_.cooperative) {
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
      if (!may_sample_) refuse_hopeless_grid();
      while ((!resident_.empty() || start_next()) && !state_.result.lower_bound) take_turns();
    } catch (const Halt&) {
      state_.result.stopped = true;
    }
    while (!resident_.empty()) retire(resident_.size() - 1);
    state_.counts.blocks_run = order_.started() * cluster_size_;
    state_.result.sampled |=
        state_.result.lower_bound || (!state_.result.stopped && order_.started() < blocks_);
  }

 private:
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
      check_unfinished(block);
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
    finished_instructions_ += block.issued;
    ++finished_;
    state_.stall.on_block_finished();
    retire(position);
    if (may_sample_ && !has_sampled_) consider_sampling();
    if (finished_ < blocks_ && (is_over_budget() || is_heading_over_budget())) refuse_grid();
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
    if (finished_instructions_ < std::min(allowance, launch_.sample_above) / kProbeShare) return;
    const double per_block = mean_instructions();
    if (per_block * static_cast<double>(blocks_) <= static_cast<double>(launch_.sample_above))
      return;
    const std::uint64_t left = allowance - std::min(allowance, state_.result.instructions);
    order_.sample(static_cast<std::uint64_t>(static_cast<double>(left) / per_block));
    has_sampled_ = true;
  }

  Finding* report_limit(FindingType type, std::uint32_t pc) {
    Finding* finding = state_.reporter.add(type, pc);
    finding->facts.set(fact::kBudget, launch_.instruction_budget);
    finding->facts.set(fact::kBlocks, blocks_ * cluster_size_);
    finding->facts.set(fact::kBlocksFinished, finished_ * cluster_size_);
    return finding;
  }

  // Every warp executes at least the kernel's first basic block.
  void refuse_hopeless_grid() {
    const std::uint64_t warps = (launch_.block.count() + kWarpSize - 1) / kWarpSize;
    const std::uint64_t least =
        warps * (kWarpStartCost + state_.context.program.basic_blocks[0].length);
    if (launch_.instruction_budget == 0 || blocks_ <= launch_.instruction_budget / least) return;
    if (blocks_ > 1) refuse_grid();
  }

  bool is_over_budget() const {
    return launch_.instruction_budget != 0 &&
           state_.result.instructions > launch_.instruction_budget;
  }

  // With a wide margin, since the first blocks may be the busiest.
  bool is_heading_over_budget() const {
    const std::uint64_t budget = launch_.instruction_budget;
    if (may_sample_ || budget == 0 || finished_instructions_ < budget / kForecastShare)
      return false;
    return mean_instructions() * static_cast<double>(blocks_) > 2 * static_cast<double>(budget);
  }

  double mean_instructions() const {
    return static_cast<double>(finished_instructions_) / static_cast<double>(finished_);
  }

  [[noreturn]] void refuse_grid() {
    report_limit(FindingType::kHangTooMuchWork, 0);
    state_.halt(kLaunchTimeout);
  }

  void check_unfinished(const Block& block) {
    if (is_over_budget() && finished_instructions_ > state_.result.instructions / 2) refuse_grid();
    if (!is_over_budget() && !state_.stall.has_run_out(state_)) return;
    report_busiest(block.cluster ? **std::ranges::find_if(block.cluster->blocks, &Block::live_warps)
                                 : block);
    state_.halt(kLaunchTimeout);
  }

  void report_busiest(const Block& block) {
    const Warp& warp = *std::ranges::max_element(
        block.warps, {}, [](const Warp& each) { return each.live != 0 ? each.issued + 1 : 0; });
    const Path& path = *std::ranges::max_element(
        warp.paths, {}, [](const Path& each) { return each.state == Path::State::kReady; });
    const std::uint32_t pc = loop_pc(path);
    Finding* finding = report_limit(FindingType::kHangBudget, pc);
    finding->facts.set(fact::kBudget,
                       is_over_budget() ? launch_.instruction_budget : state_.result.instructions);
    finding->sites.push_back(state_.reporter.site("loop", warp, first_lane(path.lanes), pc));
  }

  // A loop's condition says more than its first statement, and often comes last.
  std::uint32_t loop_pc(const Path& path) const {
    const Program& program = state_.context.program;
    const BasicBlock& basic_block = program.basic_blocks[path.basic_block];
    std::uint32_t pc = basic_block.first_pc + basic_block.length - 1;
    const auto has_line = [&](std::uint32_t at) {
      const DeviceSite* site = program.instructions[at].site;
      return site != nullptr && !site->empty() && site->back().line != 0;
    };
    while (pc > 0 && !has_line(pc)) --pc;
    return pc;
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
    const std::uint32_t pc = waits ? path.awaited->back().pc : loop_pc(path);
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
  std::uint64_t finished_ = 0;
  std::uint64_t finished_instructions_ = 0;
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<std::unique_ptr<Block>> idle_;
};

}  // namespace

void run_grid(LaunchState& state) { Grid(state).run(); }

}  // namespace warpbook::sim::engine
