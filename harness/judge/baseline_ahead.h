// The baseline's modelled time needs no answer, so a second judge with the same seed can work it
// out while the answer compiles. It sends the time through a socket, which no runner inherits.
//
// It then keeps its memory until the first judge needs as much. A virtual machine gives idle pages
// back to its host, and fetching them again can take longer than simulating the answer.
#pragma once

#include <optional>
#include <string>

namespace warpbook {

// `call` names the call that was timed. Returns when the first judge releases the baseline.
void hand_baseline_over(const std::string& call, double modelled_seconds);

// Returns once the second judge, if there is one, has ended and its memory is free.
void release_baseline();

// Releases the baseline. Gives a time only once, and only if it is that of `call`.
std::optional<double> take_baseline_over(const std::string& call);

}  // namespace warpbook
