// The TMA's copies and reductions, and st.async and red.async, whose bytes an mbarrier counts too.
#pragma once

#include "sim/core/tensor_map.h"
#include "sim/decode/program.h"

namespace warpbook::sim::engine {

// An Op's `operands.mode`. Its `memory.atomic` is the reduction, if any.
struct BulkForm {
  enum class Route : std::uint8_t { kLoad, kStore, kBetweenBlocks, kFromRegisters };
  // The sources. Those that a form lacks are 0, and a tensor's map takes the place of its address.
  enum Source : std::uint8_t {
    kDestination,
    kSource,
    kBarrier,
    kMulticastMask,
    kRest,  // The size; or the coordinates; or the values.
  };

  Route route;
  bool is_tensor;
  bool multicasts;
  TensorType type;  // Of a reduction that has no map, or of the values.
};

extern const WaitForm kBulkCopy;

}  // namespace warpbook::sim::engine
