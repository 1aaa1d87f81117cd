// Recognises a loop that changes nothing, so that its lanes can sleep until memory changes.
//
// Watching starts at a poll (a volatile load, or an atomic that changed nothing) and now and then
// in a long loop. It ends at the first effect on anything outside the lanes themselves. A loop that
// comes back to the same registers and local memory before that would go round for ever.
#pragma once

#include <cstring>

#include "sim/decode/program.h"

namespace warpbook::sim::engine {

struct Warp;
struct Path;

// What a watched loop has read.
struct Read {
  const std::byte* memory;
  std::uint32_t size;
  std::uint32_t pc;
  std::array<std::byte, 16> value;
  std::uint64_t frees;  // LaunchState::frees at the time: any free may have taken `memory` away.

  bool has_changed(std::uint64_t frees_now) const {
    return frees != frees_now || std::memcmp(memory, value.data(), size) != 0;
  }
};

class SpinWatch {
 public:
  enum class Verdict {
    kWorking,
    kSpinning,   // It polls the same few addresses again and again, but counts while it does.
    kRepeating,  // It has come back to the same state, so only a change of memory can end it.
  };

  bool active() const { return active_; }
  bool polled() const { return polled_; }
  const std::vector<Read>& reads() const { return reads_; }

  void begin_turn(bool watch) {
    active_ = watch;
    anchored_ = polled_ = false;
  }
  void poll(std::uint64_t issued) {
    polled_ = true;
    if (issued >= rests_until_) active_ = true;
  }
  void stop() { active_ = anchored_ = false; }
  // The loop may have a deadline, so it cannot be parked. It may still give up its turn.
  void on_clock_read() { has_read_clock_ = true; }
  void on_return(std::uint32_t depth) { anchored_ = anchored_ && depth >= depth_; }
  void reset() { rests_until_ = 0; }

  void read(const Warp& warp, const std::byte* memory, std::uint32_t size, std::uint32_t pc);
  Verdict at_loop_head(const Warp& warp, const Path& path);

 private:
  void anchor(const Warp& warp, const Path& path);
  void give_up(const Warp& warp);

  bool active_ = false;
  bool polled_ = false;
  bool anchored_ = false;
  bool has_read_clock_ = false;  // Since the anchor.
  std::uint64_t rests_until_ = 0;
  std::uint32_t basic_block_ = 0;
  std::uint32_t depth_ = 0;
  LaneMask lanes_ = 0;
  int visits_ = 0;
  int patience_ = 0;
  int repeats_ = 0;
  std::size_t reads_last_time_ = 0;
  std::vector<Read> reads_;
  std::vector<std::byte> registers_;
  std::vector<std::byte> local_;
};

}  // namespace warpbook::sim::engine
