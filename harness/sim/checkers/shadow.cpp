#include "sim/checkers/shadow.h"

#include <algorithm>

namespace warpbook::sim::races {
namespace {

// Enough for the reads between two barriers of a tiled matrix product.
constexpr std::uint64_t kSharedWaitingBytes = 512 << 10;
constexpr std::uint64_t kMostWaitingBytes = 32 << 20;

std::size_t waiting_limit_for(std::uint64_t bytes, bool shared) {
  if (bytes > UINT32_MAX) return 0;  // Waiting reads have 32-bit offsets.
  return shared ? std::min(64 * bytes + 4096, kSharedWaitingBytes)
                : std::min(bytes, kMostWaitingBytes);
}

}  // namespace

Stamp* StampPool::take() {
  if (taken_ == slabs_.size() * kLinesPerSlab) slabs_.emplace_back(kLinesPerSlab * kLineWords);
  const std::size_t index = taken_++;
  return &slabs_[index / kLinesPerSlab][index % kLinesPerSlab * kLineWords];
}

void WaitingReads::add(const Stamp& first_lane, LaneMask active, const WarpAccess& access) {
  const Lanes<std::uint64_t>& offset = *access.offset;
  const std::uint64_t start = access.contiguous ? offset[0] : scattered_.size();
  reads_.push_back({first_lane, active, static_cast<std::uint32_t>(start), access.contiguous});
  if (access.contiguous) return;
  Lanes<std::uint32_t> narrow;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    narrow[lane] = static_cast<std::uint32_t>(offset[lane]);
  }
  scattered_.push_back(narrow);
}

void WaitingReads::clear() {
  reads_.clear();
  scattered_.clear();
}

std::size_t WaitingReads::bytes() const {
  return reads_.size() * sizeof(Read) + scattered_.size() * sizeof(scattered_[0]);
}

Lanes<std::uint64_t> WaitingReads::offsets(const Read& read, int width) const {
  Lanes<std::uint64_t> offset;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    offset[lane] = read.contiguous ? read.offset + lane * width : scattered_[read.offset][lane];
  }
  return offset;
}

ShadowMemory::ShadowMemory(std::uint64_t bytes, const Allocation* allocation)
    : allocation(allocation),
      waiting_limit(waiting_limit_for(bytes, allocation == nullptr)),
      lines_(bytes / (kLineWords * kWordBytes) + 1) {}

void ShadowMemory::grow(std::uint64_t line) {
  const std::uint64_t leaf = line / kLeafLines;
  lines_ = std::max(lines_, line + 1);
  if (leaf >= leaves_.size()) leaves_.resize(leaf + 1);
  leaves_[leaf].resize(std::min(kLeafLines, lines_ - leaf * kLeafLines));
}

}  // namespace warpbook::sim::races
