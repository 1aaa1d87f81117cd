#include "sim/execute/look_ahead.h"

#include <algorithm>
#include <utility>

#include "sim/asynchronous/cluster.h"

namespace warpbook::sim::engine {
namespace {

// The launch once more, with no checks, no products, and at most one observer.
struct QuietLaunch {
  QuietLaunch(const LaunchContext& original, std::vector<Observer*> observers)
      : launch(quieten(original.launch, std::move(observers))),
        context(original.program, original.symbols, original.memory, original.device, original.gpu,
                launch, original.workspace),
        state(context, findings) {
    context.step_observers = launch.observers;
  }

  static Launch quieten(Launch launch, std::vector<Observer*> observers) {
    launch.observers = std::move(observers);
    launch.print = [](std::string_view) {};
    launch.track_definedness = false;
    launch.seed = 0;
    launch.sample_above = 1;
    return launch;
  }

  Launch launch;
  FindingLog findings;
  LaunchContext context;
  LaunchState state;
};

bool is_repeatable(const InstructionInfo& info) {
  if (!info.memory) return info.is_arithmetic();
  return info.is(AccessKind::kLoad) && info.memory->ordering == Ordering::kPlain &&
         info.memory->space != StateSpace::kLocal && !info.is_warp_wide;
}

// By pc: whether a branch depends on the instruction.
std::vector<bool> find_steering(const Program& program) {
  std::vector<bool> steers(program.instructions.size());
  std::vector<bool> is_needed(program.values.size());
  const auto need = [&](const InstructionInfo& info) {
    for (const ValueId value : info.reads) is_needed[value] = true;
  };
  for (const BasicBlock& each : program.basic_blocks) {
    if (each.terminator != Terminator::kBranch && each.terminator != Terminator::kExit) continue;
    need(program.instructions[each.first_pc + each.length - 1]);
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t pc = steers.size(); pc-- > 0;) {
      const InstructionInfo& info = program.instructions[pc];
      const auto is_wanted = [&](ValueId value) { return is_needed[value]; };
      if (steers[pc] || std::ranges::none_of(info.writes, is_wanted)) continue;
      steers[pc] = changed = true;
      if (is_repeatable(info)) need(info);
    }
  }
  return steers;
}

// Follows one lane to its exit, running only what its branches depend on. Every wait succeeds.
class DryRun {
 public:
  DryRun(const LaunchContext& context, std::uint64_t steps)
      : context_(context), stretches_(context.program.basic_blocks.size()), steps_left_(steps) {
    const Program& program = context.program;
    const std::vector<bool> steers = find_steering(program);
    for (std::size_t index = stretches_.size(); index-- > 0;) {
      const BasicBlock& basic_block = program.basic_blocks[index];
      Stretch& stretch = stretches_[index];
      for (const Op& op :
           std::span(program.ops).subspan(basic_block.first_op, basic_block.op_count)) {
        if (steers[op.pc]) stretch.ops.push_back(&op);
      }
      stretch.last = index;
      if (stretch.ops.empty() && goes_straight_on(basic_block.terminator) &&
          !steers[basic_block.first_pc + basic_block.length - 1]) {
        stretch = stretches_[index + 1];
      }
      stretch.length += basic_block.length;
    }
  }

  std::optional<std::uint64_t> instructions_left(Warp& warp, const Path& path) {
    const LaneMask lane = lane_bit(first_lane(path.lanes));
    std::uint32_t index = path.basic_block;
    if (path.state == Path::State::kAtBarrier || path.state == Path::State::kAtCollective ||
        path.state == Path::State::kWaiting) {
      succeed(warp, index++, lane);
    }
    for (std::uint64_t instructions = 0;;) {
      const Stretch& stretch = stretches_[index];
      if (steps_left_ <= stretch.ops.size()) return std::nullopt;
      steps_left_ -= stretch.ops.size() + 1;
      instructions += stretch.length;
      for (const Op* op : stretch.ops) {
        if (!is_repeatable(context_.program.instructions[op->pc])) return std::nullopt;
        op->execute(warp.registers, op->operands, lane);
      }
      const BasicBlock& last = context_.program.basic_blocks[stretch.last];
      index = stretch.last + 1;
      if (last.terminator == Terminator::kWait) succeed(warp, stretch.last, lane);
      if (goes_straight_on(last.terminator)) continue;
      const Op& op = context_.terminator_of(stretch.last);
      if (op.guarded && warp.passing(op, lane) == 0) continue;
      if (last.terminator == Terminator::kExit) return instructions;
      if (last.terminator != Terminator::kBranch) return std::nullopt;
      index = stretch.last + last.target;
    }
  }

 private:
  // From one basic block to the end of the first that has anything to do with branching.
  struct Stretch {
    std::vector<const Op*> ops;
    std::uint32_t last = 0;
    std::uint64_t length = 0;
  };

  static bool goes_straight_on(Terminator terminator) {
    return terminator == Terminator::kFallThrough || terminator == Terminator::kBarrier ||
           terminator == Terminator::kCollective || terminator == Terminator::kWait;
  }

  void succeed(const Warp& warp, std::uint32_t index, LaneMask lane) const {
    if (context_.program.basic_blocks[index].terminator != Terminator::kWait) return;
    for (const Register& result : context_.terminator_of(index).results()) {
      if (result.storage == Storage::kPredicate) warp.predicate(result) |= lane;
    }
  }

  const LaunchContext& context_;
  std::vector<Stretch> stretches_;  // By their first basic block.
  std::uint64_t steps_left_;
};

}  // namespace

std::optional<double> forecast_length(const LaunchContext& context, Block& block) {
  // One warp of each warpgroup, since those are what kernels give different jobs.
  constexpr std::size_t kStride = 4;
  QuietLaunch quiet(context, {});
  DryRun dry_run(quiet.context, 2 * context.launch.sample_above);
  double issued = 0;
  double left = 0;
  for (std::size_t index = 0; index < block.warps.size(); index += kStride) {
    Warp& warp = block.warps[index];
    LaunchState* const state = std::exchange(warp.state, &quiet.state);
    warp.context = &quiet.context;
    warp.watch.stop();
    std::optional<std::uint64_t> most = 0;
    try {
      for (auto path = warp.paths.begin(); most && path != warp.paths.end(); ++path) {
        const std::optional<std::uint64_t> own = dry_run.instructions_left(warp, *path);
        most = own ? std::max(most, own) : own;
      }
    } catch (const Halt&) {
      most.reset();
    }
    warp.state = state;
    warp.context = &context;
    if (!most) return std::nullopt;
    issued += static_cast<double>(warp.issued);
    left += static_cast<double>(*most);
  }
  if (left == 0) return std::nullopt;  // The work is in other warps.
  return 1 + left / std::max(1.0, issued);
}

void scout_first_wave(const LaunchContext& context, std::uint64_t clusters, Observer& scout) {
  QuietLaunch quiet(context, {&scout});
  for (std::uint64_t index = 0; index < clusters; ++index) {
    const std::unique_ptr<Block> block = make_cluster(quiet.state, 0);
    start_cluster(quiet.state, *block, index);
    scout.on_block_begin(block->index, block->slot);
    try {
      run_cluster(quiet.state, *block);
    } catch (const EarlyStop&) {
      continue;
    } catch (const Halt&) {
      return;
    }
  }
}

}  // namespace warpbook::sim::engine
