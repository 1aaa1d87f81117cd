// How cp.reduce.async.bulk and red.async combine an element with the one in memory.
#pragma once

#include "sim/asynchronous/payload.h"
#include "sim/core/tensor_map.h"

namespace warpbook::sim::engine {

// Nothing if the TMA has no such operation on that type.
std::optional<Reduction> reduction_of(AtomicOperation operation, TensorType type);

}  // namespace warpbook::sim::engine
