// The stamps of one allocation, or of one block's shared memory. Space is taken as it is needed.
#pragma once

#include "sim/checkers/stamp.h"
#include "sim/core/observer.h"

namespace warpbook::sim::races {

inline constexpr std::uint64_t kLineWords = 32;

// The stamps of 128 bytes, by word. Each array is null until something is stored in it.
struct Line {
  Stamp* write = nullptr;
  Stamp* signal = nullptr;  // Apart from `write`, so that atomics do not hide a plain store.
  Stamp* other_signal = nullptr;
  Stamp* read = nullptr;
  Stamp* other_read = nullptr;
  // Lane 0's stamp, while the line's only access is one store by a whole warp, a word a lane.
  Stamp whole_write;

  bool is_untouched() const {
    return write == nullptr && signal == nullptr && read == nullptr && whole_write.time == 0;
  }
};

// Hands out a line's worth of stamps at a time, all of them older than the current launch.
class StampPool {
 public:
  Stamp* take();
  void recycle() { taken_ = 0; }

 private:
  static constexpr std::size_t kLinesPerSlab = 512;
  std::vector<std::vector<Stamp>> slabs_;
  std::size_t taken_ = 0;
};

// Reads of memory that nobody has written. Most memory stays that way, so they wait in this short
// form, and are only stamped if a write follows.
class WaitingReads {
 public:
  struct Read {
    Stamp first_lane;
    LaneMask active;
    std::uint32_t offset;  // Of lane 0 if `contiguous`; else an index into scattered_.
    bool contiguous;
  };

  void add(const Stamp& first_lane, LaneMask active, const WarpAccess& access);
  void clear();
  std::size_t bytes() const;
  const std::vector<Read>& reads() const { return reads_; }
  Lanes<std::uint64_t> offsets(const Read& read, int width) const;

 private:
  std::vector<Read> reads_;
  std::vector<Lanes<std::uint32_t>> scattered_;
};

class ShadowMemory {
 public:
  ShadowMemory(std::uint64_t bytes, const Allocation* allocation);

  Line& line(std::uint64_t word) {
    const std::uint64_t index = word / kLineWords;
    const std::uint64_t leaf = index / kLeafLines;
    if (leaf >= leaves_.size() || leaves_[leaf].size() <= index % kLeafLines) grow(index);
    return leaves_[leaf][index % kLeafLines];
  }

  const Allocation* allocation;  // Null for shared memory.
  WaitingReads waiting;
  std::size_t waiting_limit;  // In bytes.
  bool stamping = false;      // Since the launch began, or for shared memory the last barrier.
  bool has_read_only_reads = false;

 private:
  static constexpr std::uint64_t kLeafLines = 256;

  void grow(std::uint64_t line);

  std::uint64_t lines_;
  std::vector<std::vector<Line>> leaves_;
};

}  // namespace warpbook::sim::races
