#include "sim/model/first_wave.h"

#include <algorithm>

namespace warpbook::sim::model {
namespace {

// For the whole wave. Fewer blocks are larger ones, which take longer to reach each buffer.
constexpr double kWaveLines = 1 << 18;
constexpr double kWaveInstructions = 1 << 21;

}  // namespace

FirstWave::FirstWave(const LaunchInfo& launch, const Occupancy& occupancy)
    : instructions_(launch.instructions),
      blocks_(occupancy.resident_blocks),
      cluster_size_(static_cast<double>(launch.cluster.count())) {}

void FirstWave::become_scout() {
  is_scout_ = true;
  buffers_.clear();
}

std::optional<double> FirstWave::distinct_share(std::uint32_t allocation) const {
  const auto found = buffers_.find(allocation);
  if (found == buffers_.end()) return std::nullopt;
  return static_cast<double>(found->second.last_block.size()) / found->second.block_lines;
}

void FirstWave::on_block_begin(std::uint64_t block, int /*slot*/) {
  const bool is_in_wave = is_scout_ || static_cast<double>(block) < blocks_;
  const double share = is_in_wave ? cluster_size_ / std::max(blocks_, 128.0) : 0;
  lines_left_ = share * kWaveLines;
  instructions_left_ = share * kWaveInstructions;
}

void FirstWave::on_steps(const WarpStep& step, std::uint32_t count) {
  instructions_left_ -= count;
  if (lines_left_ <= 0 || instructions_left_ <= 0) throw EarlyStop{};
  // Observers learn of an atomic only once it has taken effect.
  for (const InstructionInfo& info : instructions_.subspan(step.pc, count)) {
    if (info.is(AccessKind::kAtomic) && info.memory->space != StateSpace::kShared)
      throw EarlyStop{};
  }
}

void FirstWave::on_access(const WarpStep& step, const WarpAccess& access) {
  if (is_scout_ && access.allocation != nullptr && access.kind != AccessKind::kLoad)
    throw EarlyStop{};
  if (lines_left_ <= 0 || access.space != MemorySpace::kGlobal ||
      access.kind != AccessKind::kLoad || access.allocation == nullptr || step.active == 0) {
    return;
  }
  TouchedLines touched;
  find_lines(step.active, access, touched);
  add_lines(step, *access.allocation, touched);
}

void FirstWave::on_async_access(const WarpStep& step, const AsyncAccess& access) {
  if (is_scout_ && access.allocation != nullptr && access.kind != AccessKind::kLoad)
    throw EarlyStop{};
  if (lines_left_ <= 0 || access.queue != AsyncQueue::kMbarrier || !access.allocation) return;
  for (const TouchedLines& touched : lines_of(access.extents)) {
    add_lines(step, *access.allocation, touched);
  }
}

void FirstWave::add_lines(const WarpStep& step, const Allocation& allocation,
                          const TouchedLines& touched) {
  Reads& reads = buffers_[allocation.id];
  for (int k = 0; k < touched.count; ++k) {
    const auto [entry, is_new] = reads.last_block.try_emplace(touched.line[k], step.block);
    if (is_new || entry->second != step.block) ++reads.block_lines;
    entry->second = step.block;
  }
  lines_left_ -= touched.count;
}

}  // namespace warpbook::sim::model
