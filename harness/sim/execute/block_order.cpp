#include "sim/execute/block_order.h"

#include <algorithm>
#include <bit>

namespace warpbook::sim::engine {
namespace {

constexpr std::uint64_t kNeighbours = 32;
constexpr std::uint64_t kMaxStretches = 16;

}  // namespace

std::uint64_t BlockOrder::block_at(std::uint64_t place) const {
  const std::uint64_t first = place / kNeighbours * kNeighbours;
  const std::uint64_t count = std::min(kNeighbours, blocks_ - first);
  if (reversed_) place = first + count - 1 - (place - first);
  if (seed_ == 0) return place;
  const std::uint64_t key = scramble(seed_ + first);
  if (count == kNeighbours) return place ^ key % kNeighbours;
  const std::uint64_t rotated = (place - first + key % count) % count;
  return first + (key >> 63 != 0 ? count - 1 - rotated : rotated);
}

std::optional<std::uint64_t> BlockOrder::next() {
  std::uint64_t place = 0;
  if (sampling_) {
    if (stretch_ == stretches_.size()) return std::nullopt;
    Stretch& stretch = stretches_[stretch_];
    place = stretch.next++;
    if (stretch.next == stretch.end) ++stretch_;
  } else {
    for (const Stretch& stretch : stretches_) {
      if (place_ == stretch.begin) place_ = stretch.next;
    }
    if (place_ == blocks_) return std::nullopt;
    place = place_++;
  }
  ++started_;
  return block_at(place);
}

void BlockOrder::sample(std::uint64_t wanted) {
  const std::uint64_t left = blocks_ - place_;
  if (wanted >= left) return;
  sampling_ = true;
  const std::uint64_t count = std::min(wanted, kMaxStretches);
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t length = wanted / count;
    const std::uint64_t share = left / count;
    // At an uneven place in its share, so as not to keep meeting one column of a 2D grid.
    const std::uint64_t begin = place_ + i * share + scramble(i + 1) % (share - length + 1);
    stretches_.push_back({begin, begin, begin + length});
  }
}

}  // namespace warpbook::sim::engine
