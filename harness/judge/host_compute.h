// Recognises an answer that does on the host what its kernels should do.
#pragma once

#include <optional>

#include "judge/runner.h"

namespace warpbook {

// `reply` must come from the simulator, with counters. `least_bytes` overrides the default.
std::optional<records::Finding> find_host_compute(const Request& request, const Reply& reply,
                                                  std::optional<std::size_t> least_bytes);

}  // namespace warpbook
