// The least time that the hardware allows for a problem's work.
#pragma once

#include "judge/attempt.h"
#include "judge/timed.h"

namespace warpbook {

// How often a runner on a card times one call, where the call can be repeated.
inline constexpr int kRounds = 15;

// The model's one time, or a card's rounds, or else its one call.
Timed times_of(const Reply& reply);

struct Limit {
  double work = 0;  // Bytes, or floating-point operations.
  Timed least;
  std::optional<Timed> duplex;  // For the bus: both directions at once.
};

// Of the kind that --limit names, for the work of `done`. No answer of the runner's is called.
// Throws Fault.
Limit find_limit(Runner& runner, const Case& chosen, const Attempt& done);

}  // namespace warpbook
