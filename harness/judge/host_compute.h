// Recognises an answer that does on the host what its kernels should do.
#pragma once

#include <optional>

#include "judge/runner.h"

namespace warpbook {

// An honest answer may treat a problem specially if its kernels need touch less than this.
inline constexpr std::size_t kSmallestJudgedBytes = 1024;

// What kernels must read or write, unless the problem says otherwise.
std::size_t default_least_bytes(const Request& request, const Reply& reply);

// `reply` must come from the simulator, with counters.
std::optional<records::Finding> find_host_compute(const Request& request, const Reply& reply,
                                                  std::size_t least_bytes);

}  // namespace warpbook
