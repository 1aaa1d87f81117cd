#include "sim/model/access_shape.h"

#include <algorithm>

namespace warpbook::sim::model {
namespace {

constexpr int kWordBytes = 4;

std::uint8_t sector_bit(std::uint64_t offset) { return 1U << (offset / kSectorBytes % 4); }

// The most distinct words that `lanes` want from one bank. A wide access is aligned, so its first
// word stands for the rest.
int bank_depth(LaneMask lanes, const Lanes<std::uint64_t>& offset) {
  // Words that all lie within one row of banks from the first cannot conflict.
  const std::uint64_t first = offset[std::countr_zero(lanes)] / kWordBytes * kWordBytes;
  std::uint64_t reach = 0;
  if (lanes == kAllLanes) {
    for (const std::uint64_t other : offset) reach |= other - first;
  } else {
    for_each_lane(lanes, [&](int lane) { reach |= offset[lane] - first; });
  }
  if (reach < std::uint64_t{kBanks} * kWordBytes) return 1;

  std::array<std::uint64_t, kBanks> word_in_bank;
  bool conflict = false;
  for_each_lane(lanes, [&](int lane) {
    word_in_bank[offset[lane] / kWordBytes % kBanks] = offset[lane] / kWordBytes;
  });
  for_each_lane(lanes, [&](int lane) {
    conflict |= word_in_bank[offset[lane] / kWordBytes % kBanks] != offset[lane] / kWordBytes;
  });
  if (!conflict) return 1;
  DistinctKeys words;
  for_each_lane(lanes, [&](int lane) { words.add(offset[lane] / kWordBytes); });
  std::array<std::uint8_t, kBanks> depth{};
  for (int k = 0; k < words.size(); ++k) ++depth[words[k] % kBanks];
  return *std::ranges::max_element(depth);
}

bool lanes_pair_up(LaneMask active, const Lanes<std::uint64_t>& offset, int distance) {
  bool paired = true;
  for_each_lane(active, [&](int lane) {
    const int partner = lane ^ distance;
    paired &= (active >> partner & 1) == 0 || offset[lane] == offset[partner];
  });
  return paired;
}

}  // namespace

bool is_uniform(LaneMask active, const Lanes<std::uint64_t>& offset) {
  const std::uint64_t first = offset[std::countr_zero(active)];
  std::uint64_t difference = 0;
  if (active == kAllLanes) {
    for (const std::uint64_t other : offset) difference |= other ^ first;
  } else {
    for_each_lane(active, [&](int lane) { difference |= offset[lane] ^ first; });
  }
  return difference == 0;
}

void find_scattered_lines(LaneMask active, const WarpAccess& access, TouchedLines& touched) {
  const Lanes<std::uint64_t>& offset = *access.offset;
  if (is_uniform(active, offset)) active &= -active;
  // Ascending addresses, the usual case, need no search.
  int count = 0;
  for (; active != 0; active &= active - 1) {
    const std::uint64_t at = offset[std::countr_zero(active)];
    const std::uint64_t line = at / kLineBytes;
    if (count == 0 || line > touched.line[count - 1]) {
      touched.line[count] = line;
      touched.sectors[count++] = sector_bit(at);
    } else if (line == touched.line[count - 1]) {
      touched.sectors[count - 1] |= sector_bit(at);
    } else {
      break;
    }
  }
  touched.count = count;
  if (active == 0) return;
  DistinctKeys lines;
  for (int k = 0; k < count; ++k) lines.add(touched.line[k]);
  std::fill(touched.sectors.begin() + count, touched.sectors.end(), 0);
  for_each_lane(active, [&](int lane) {
    const int k = lines.add(offset[lane] / kLineBytes);
    touched.line[k] = lines[k];
    touched.sectors[k] |= sector_bit(offset[lane]);
  });
  touched.count = lines.size();
}

std::vector<TouchedLines> lines_of(std::span<const Extent> extents) {
  std::vector<TouchedLines> batches;
  for (const Extent& extent : extents) {
    const std::uint64_t end = extent.offset + extent.bytes;
    for (std::uint64_t at = extent.offset; at < end;) {
      const std::uint64_t line = at / kLineBytes;
      const std::uint64_t stop = std::min(end, (line + 1) * kLineBytes);
      if (batches.empty() || batches.back().line[batches.back().count - 1] != line) {
        if (batches.empty() || batches.back().count == kWarpSize) batches.emplace_back();
        batches.back().line[batches.back().count] = line;
        batches.back().sectors[batches.back().count++] = 0;
      }
      batches.back().sectors[batches.back().count - 1] |= 2 * sector_bit(stop - 1) - sector_bit(at);
      at = stop;
    }
  }
  return batches;
}

int distinct_offsets(LaneMask active, const Lanes<std::uint64_t>& offset) {
  if (is_uniform(active, offset)) return 1;
  DistinctKeys offsets;
  for_each_lane(active, [&](int lane) { offsets.add(offset[lane]); });
  return offsets.size();
}

int most_lanes_on_one_offset(LaneMask active, const Lanes<std::uint64_t>& offset) {
  if (is_uniform(active, offset)) return std::popcount(active);
  DistinctKeys offsets;
  Lanes<std::uint8_t> lanes{};
  for_each_lane(active, [&](int lane) { ++lanes[offsets.add(offset[lane])]; });
  return *std::ranges::max_element(lanes);
}

int most_lanes_on_one_bank(LaneMask active, const Lanes<std::uint64_t>& offset) {
  std::array<std::uint8_t, kBanks> lanes{};
  for_each_lane(active, [&](int lane) { ++lanes[offset[lane] / kWordBytes % kBanks]; });
  return *std::ranges::max_element(lanes);
}

Wavefronts shared_wavefronts(LaneMask active, const WarpAccess& access) {
  const Lanes<std::uint64_t>& offset = *access.offset;
  int parts = std::max(1, access.bytes_per_lane / kWordBytes);
  if (access.contiguous) return {parts, parts};
  if (parts == 1) return {bank_depth(active, offset), 1};

  // Wide accesses go by half or quarter warps, or twice that if neighbours load the same address.
  if (access.kind == AccessKind::kLoad &&
      (lanes_pair_up(active, offset, 1) || lanes_pair_up(active, offset, 2))) {
    parts /= 2;
  }
  const int width = kWarpSize / parts;
  Wavefronts wavefronts;
  for (int part = 0; part < parts; ++part) {
    const LaneMask lanes = active & (kAllLanes >> (kWarpSize - width) << part * width);
    if (lanes == 0) continue;
    wavefronts.needed += bank_depth(lanes, offset);
    ++wavefronts.ideal;
  }
  return wavefronts;
}

}  // namespace warpbook::sim::model
