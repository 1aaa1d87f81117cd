// The optimiser deletes some bad accesses. So a small launch first runs from unoptimised PTX on
// copies of its buffers, which the program never sees.
#pragma once

#include <set>

#include "sim/execute/launch.h"

namespace warpbook::sim::runtime {

struct CodeModule;

class Rehearsals {
 public:
  // Nothing for a launch that is large, like an earlier one, or cannot be rehearsed faithfully.
  std::vector<Finding> run(CodeModule& module, const Launch& launch, int device);

 private:
  std::optional<std::shared_ptr<const ptx::Module>> code_;  // Null if there is none to use.
  std::set<std::tuple<std::string, std::uint64_t, std::uint64_t>> done_;
};

}  // namespace warpbook::sim::runtime
