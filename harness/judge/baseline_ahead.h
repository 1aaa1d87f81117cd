// The baseline's modelled time needs no answer, so a second judge with the same seed can work it
// out while the answer compiles. It sends the time through a pipe, which no runner inherits.
#pragma once

#include <optional>
#include <string>

namespace warpbook {

// `call` names the call that was timed. Ends the process, which has no other purpose.
[[noreturn]] void hand_baseline_over(const std::string& call, double modelled_seconds);

// Returns once the second judge, if there is one, has let go of the baseline's buffers.
void wait_for_baseline();

// Waits for the second judge. Gives a time only once, and only if it is that of `call`.
std::optional<double> take_baseline_over(const std::string& call);

}  // namespace warpbook
