// A half-open range of addresses or offsets.
#pragma once

#include <algorithm>
#include <cstdint>

namespace warpbook::sim::runtime {

struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool overlaps(ByteRange other) const { return begin < other.end && other.begin < end; }
  // Grows to cover `other` too.
  void include(ByteRange other) {
    if (other.begin == other.end) return;
    *this =
        begin == end ? other : ByteRange{std::min(begin, other.begin), std::max(end, other.end)};
  }
};

}  // namespace warpbook::sim::runtime
