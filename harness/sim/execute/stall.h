// Says when a launch has gone so long without finishing a block that it needs a closer look.
//
// It weighs the work done since a block last finished, roughly by how long that takes to simulate.
// Reaching memory for the first time earns more, so one thread may walk through a large array.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace warpbook::sim::engine {

struct LaunchState;

std::uint64_t work_so_far(const LaunchState& state);

class StallMeter {
 public:
  bool is_running() const { return !pages_.empty(); }
  void on_access(std::uint32_t pc, std::uint64_t address);
  void restart() {
    pages_.clear();
    next_look_.reset();
  }
  bool has_run_out(const LaunchState& state);

 private:
  std::optional<std::uint64_t> next_look_;  // In instructions of the launch.
  std::uint64_t limit_ = 0;
  std::vector<bool> pages_;  // By a hash of the instruction and the page that it reached.
};

}  // namespace warpbook::sim::engine
