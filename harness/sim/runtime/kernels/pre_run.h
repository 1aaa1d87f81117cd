// The unoptimised pre-run. The optimiser deletes some bad accesses, so a small launch first runs
// from unoptimised PTX, on copies of its buffers that the program never sees.
#pragma once

#include "sim/core/gpu_spec.h"
#include "sim/execute/launch.h"

namespace warpbook::sim::runtime {

// Null for code that cannot stand in for the optimised build.
std::shared_ptr<const ptx::Module> parse_for_pre_run(const std::string& text);

// Returns the findings that hold for the optimised code too. Throws Unsupported for a launch that
// uses the heap, or too much memory to copy.
std::vector<Finding> run_unoptimised(const std::shared_ptr<const ptx::Module>& code,
                                     LoadedModule& optimised, Launch launch, DeviceMemory& memory,
                                     int device, const GpuSpec& gpu);

}  // namespace warpbook::sim::runtime
