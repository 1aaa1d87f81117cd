// How much of what they read the blocks share that a GPU runs side by side.
//
// That depends on the order in which a kernel takes its tiles. Blocks that start with the same
// lines go on together, so the first lines of each block of the first wave are enough to tell.
#pragma once

#include <unordered_map>

#include "sim/model/access_shape.h"
#include "sim/model/occupancy.h"

namespace warpbook::sim::model {

// The meter passes its events on to this. If blocks were left out, it starts again as a scout,
// which stops a block before it can change global memory.
class FirstWave final : public Observer {
 public:
  FirstWave(const LaunchInfo& launch, const Occupancy& occupancy);

  void become_scout();
  // The wave's distinct lines of a buffer, over the sum of each block's. Empty if none was read.
  std::optional<double> distinct_share(std::uint32_t allocation) const;

  void on_block_begin(std::uint64_t block, int slot) override;
  bool wants_steps() const override { return true; }
  void on_steps(const WarpStep& step, std::uint32_t count) override;
  void on_access(const WarpStep& step, const WarpAccess& access) override;
  void on_async_access(const WarpStep& step, const AsyncAccess& access) override;

 private:
  struct Reads {
    std::unordered_map<std::uint64_t, std::uint64_t> last_block;  // By line.
    double block_lines = 0;
  };

  void add_lines(const WarpStep& step, const Allocation& allocation, const TouchedLines& touched);

  std::span<const InstructionInfo> instructions_;
  double blocks_;
  double cluster_size_;
  bool is_scout_ = false;
  double lines_left_ = 0;
  double instructions_left_ = 0;
  std::unordered_map<std::uint32_t, Reads> buffers_;
};

}  // namespace warpbook::sim::model
