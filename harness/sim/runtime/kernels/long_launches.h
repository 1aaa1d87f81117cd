// What a whole program's user is told about a launch that takes long, or too long.
#pragma once

#include <chrono>

#include "sim/runtime/calls/region.h"

namespace warpbook::sim::runtime {

// Appends a line to the file of the option `progress`, at most once a second.
class ProgressLog {
 public:
  void add(const std::string& path, std::uint64_t launch, const std::string& kernel,
           std::optional<double> share_done);

 private:
  std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

// In a whole program, too much work is our limit. Reports it as that, with the `limit_scale` that
// would do, and returns whether the finding was of this type.
bool refuse_if_too_long(Region& region, Finding& finding);

}  // namespace warpbook::sim::runtime
