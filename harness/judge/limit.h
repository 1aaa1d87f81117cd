// The least time that the hardware allows for a problem's work.
#pragma once

#include "judge/attempt.h"
#include "judge/timed.h"

namespace warpbook {

// How often a runner on a GPU times one call, where the call can be repeated.
inline constexpr int kRounds = 15;

// The model's one time, or a GPU's rounds, or else its one call.
Timed times_of(const Reply& reply);

struct HardwareLimit {
  double work = 0;  // Bytes, or floating-point operations.
  Timed least;
  std::optional<Timed> duplex;  // For PCIe: both directions at once.
};

// For the work of the attempt `done`. The runner's own answer is never called.
HardwareLimit find_limit(records::Bound bound, Runner& runner, const Case& chosen,
                         const Attempt& done);

}  // namespace warpbook
