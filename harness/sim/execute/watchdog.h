// Stops a launch that will never end, or that needs more than its budget.
//
// Finished blocks forecast the whole grid's need. When none has finished for a long time, probes
// look at the loops of all the running warps. As in grid.cpp, a "block" may be a whole cluster.
#pragma once

#include <deque>

#include "sim/execute/loop_probe.h"

namespace warpbook::sim::engine {

// A pc of the loop that the path is in, which has a line.
std::uint32_t loop_pc(const Program& program, const Path& path);

class Watchdog {
 public:
  using Blocks = std::span<const std::unique_ptr<Block>>;

  // A launch that may be sampled is never refused for the size of its grid.
  Watchdog(LaunchState& state, bool may_sample);

  // These three throw Halt once they have made a finding.
  void check_grid();
  void on_block_finished(const Block& block);
  void after_turn(const Block& block, Blocks resident);

  std::uint64_t finished_instructions() const { return finished_instructions_; }
  double mean_instructions() const;  // Of a finished block.

 private:
  // In instructions of the whole launch.
  struct Forecast {
    bool may_end = false;
    bool has_counter = false;
    double resident = 0;  // Until the running blocks end.
    double likely = 0;
    double least = 0;  // Counting only loops that nothing else can end.
  };

  void attach_probes(Blocks resident);
  Forecast read_probes(Blocks resident);
  void judge(const Forecast& forecast, const Block& block);
  bool is_over_budget() const;
  double budget() const;
  void show_progress();
  // `block` has the loop to point at, and may be null. `needed` is 0 if unknown.
  [[noreturn]] void stop(FindingType type, const Block* block, double needed = 0);

  LaunchState& state_;
  const Launch& launch_;
  const std::uint64_t blocks_;
  const bool may_sample_;
  std::uint64_t finished_ = 0;
  std::uint64_t finished_instructions_ = 0;
  std::uint64_t next_progress_ = 0;

  // The rest starts afresh when a block finishes.
  std::deque<LoopProbe> probes_;
  std::size_t probed_blocks_ = 0;
  std::size_t probed_turns_ = 0;
  std::uint64_t probes_until_ = 0;
  std::optional<Forecast> first_forecast_;
  int stalls_without_counter_ = 0;
};

}  // namespace warpbook::sim::engine
