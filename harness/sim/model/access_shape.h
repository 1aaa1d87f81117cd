// What the addresses of one warp-wide access come to in lines, sectors and banks.
#pragma once

#include <bit>

#include "sim/core/gpu_spec.h"
#include "sim/core/observer.h"

namespace warpbook::sim::model {

template <typename Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

// Numbers up to 32 distinct keys in the order of their first appearance.
class DistinctKeys {
 public:
  int add(std::uint64_t key) {
    std::size_t slot = key * 0x9e3779b97f4a7c15U >> 56;
    for (; slots_[slot] != 0; slot = (slot + 1) % slots_.size()) {
      if (keys_[slots_[slot] - 1] == key) return slots_[slot] - 1;
    }
    keys_[size_] = key;
    slots_[slot] = static_cast<std::uint8_t>(++size_);
    return size_ - 1;
  }
  int size() const { return size_; }
  std::uint64_t operator[](int index) const { return keys_[index]; }

 private:
  std::array<std::uint8_t, 256> slots_{};
  Lanes<std::uint64_t> keys_;
  int size_ = 0;
};

// The cache lines that an access touches, each with a bit per 32-byte sector.
struct TouchedLines {
  int count = 0;
  Lanes<std::uint64_t> line;
  Lanes<std::uint8_t> sectors;
};

void find_scattered_lines(LaneMask active, const WarpAccess& access, TouchedLines& touched);

inline void find_lines(LaneMask active, const WarpAccess& access, TouchedLines& touched) {
  if (!access.contiguous) return find_scattered_lines(active, access, touched);
  const std::uint64_t begin = (*access.offset)[0];
  const std::uint64_t end = begin + static_cast<std::uint64_t>(access.bytes_per_lane) * kWarpSize;
  const std::uint64_t first = begin / kSectorBytes;
  const std::uint64_t sectors = (end - 1) / kSectorBytes - first + 1;
  std::uint64_t line = first / 4;
  for (auto bits = ((std::uint64_t{1} << sectors) - 1) << first % 4; bits != 0; bits >>= 4) {
    touched.line[touched.count] = line++;
    touched.sectors[touched.count++] = bits & 0xf;
  }
}

// The lines of a bulk copy, in batches.
std::vector<TouchedLines> lines_of(std::span<const Extent> extents);

bool is_uniform(LaneMask active, const Lanes<std::uint64_t>& offset);
int distinct_offsets(LaneMask active, const Lanes<std::uint64_t>& offset);
int most_lanes_on_one_offset(LaneMask active, const Lanes<std::uint64_t>& offset);

struct Wavefronts {
  int needed = 0;
  int ideal = 0;  // With no bank conflict.
};

// Passes through shared memory's banks. Lanes that name one word share a pass.
Wavefronts shared_wavefronts(LaneMask active, const WarpAccess& access);
// The same when lanes that name one word take turns, as most atomics do.
int most_lanes_on_one_bank(LaneMask active, const Lanes<std::uint64_t>& offset);

}  // namespace warpbook::sim::model
