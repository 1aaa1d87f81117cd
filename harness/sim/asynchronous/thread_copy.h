// cp.async, by which each thread copies 4, 8 or 16 bytes, and the groups that copies are put in.
#pragma once

#include "sim/core/asynchronous.h"
#include "sim/execute/operations.h"

namespace warpbook::sim::engine {

// Sources: the destination, the source, and how many bytes to read of that, or a predicate that
// says to read none. Zeros make up the rest.
OpBody copy_per_thread;

// Only tells the observers. The mode is made by mode_of_event().
OpBody announce_event;
constexpr std::uint32_t mode_of_event(AsyncEvent::Kind kind, AsyncQueue queue,
                                      std::uint16_t pending = 0) {
  return static_cast<std::uint32_t>(kind) | static_cast<std::uint32_t>(queue) << 8 |
         std::uint32_t{pending} << 16;
}

}  // namespace warpbook::sim::engine
