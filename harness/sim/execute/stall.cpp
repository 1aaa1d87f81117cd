#include "sim/execute/block_order.h"
#include "sim/execute/state.h"

namespace warpbook::sim::engine {
namespace {

constexpr std::uint64_t kLookEvery = 1 << 18;
constexpr std::size_t kPageBits = 1 << 20;
constexpr std::uint64_t kPageBytes = 4096;
constexpr std::uint64_t kCreditPerPage = 1 << 15;

// How long the instruction takes to simulate, counted in simple ones. `terminator` is
// kFallThrough unless the instruction ends its basic block.
std::uint64_t weight_of(const InstructionInfo& info, Terminator terminator,
                        const LaunchState::BasicBlockCounts& counts) {
  if (info.is_arithmetic()) return counts.warps * (info.is(Unit::kSpecial) ? 8 : 1);
  if (info.product) return counts.warps * info.product->multiply_adds / 16;
  if (terminator == Terminator::kBranch) return counts.warps;
  if (info.is(AccessKind::kAtomic) || info.is(Unit::kTexture) || terminator == Terminator::kCall) {
    return 8 * counts.warps + 4 * counts.lanes;
  }
  return 4 * counts.warps + counts.lanes / 2;
}

}  // namespace

std::uint64_t work_so_far(const LaunchState& state) {
  std::uint64_t work = 0;
  for (std::size_t index = 0; index < state.basic_block_counts.size(); ++index) {
    const BasicBlock& basic_block = state.context.program.basic_blocks[index];
    for (std::uint32_t i = 0; i < basic_block.length && state.basic_block_counts[index].warps != 0;
         ++i) {
      const bool is_last = i + 1 == basic_block.length;
      work += weight_of(state.context.program.instructions[basic_block.first_pc + i],
                        is_last ? basic_block.terminator : Terminator::kFallThrough,
                        state.basic_block_counts[index]);
    }
  }
  return work;
}

void StallMeter::on_access(std::uint32_t pc, std::uint64_t address) {
  auto seen = pages_[scramble(address / kPageBytes ^ std::uint64_t{pc} << 40) % kPageBits];
  if (!seen) limit_ += kCreditPerPage;
  seen = true;
}

bool StallMeter::has_run_out(const LaunchState& state) {
  const std::uint64_t now = state.result.instructions;
  if (state.context.launch.stall_budget == 0) return false;
  if (!next_look_) next_look_ = now + kLookEvery;
  if (now < *next_look_) return false;
  next_look_ = now + kLookEvery;
  if (is_running()) return work_so_far(state) > limit_;
  pages_.resize(kPageBits);
  limit_ = work_so_far(state) + state.context.launch.stall_budget;
  return false;
}

}  // namespace warpbook::sim::engine
