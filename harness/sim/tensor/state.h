// What a warp remembers from one matrix instruction to the next.
#pragma once

#include <deque>

#include "sim/execute/state.h"

namespace warpbook::sim::engine {

struct MatrixState {
  // The register that a wgmma will write, or a copy of it.
  struct Accumulator {
    std::uint64_t product = 0;  // Counts from 1. It is in flight while above `products_done`.
    ValueId value = kNoValue;   // Tells it from a later value in the same slot.
    std::uint32_t pc = 0;
    bool is_copied = false;
  };

  // Diverged lanes that still wait at an instruction which their warp has already executed.
  LaneMask late_lanes = 0;

  bool has_fenced = false;
  std::uint64_t products_issued = 0;
  std::uint64_t products_done = 0;
  std::uint32_t last_product_pc = 0;
  std::deque<std::uint64_t> groups;  // For each one in flight, `products_issued` at its commit.
  std::vector<Accumulator> accumulators;  // By register slot.
};

inline MatrixState& matrix_state(Warp& warp) {
  if (!warp.matrices) warp.matrices = std::make_shared<MatrixState>();
  return *warp.matrices;
}

}  // namespace warpbook::sim::engine
