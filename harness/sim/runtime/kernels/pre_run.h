// Pre-runs. A small launch first runs on copies of its buffers that the program never sees: from
// unoptimised PTX, since the optimiser deletes some bad accesses, and in the opposite order if it
// has locks, since some races show only when the other thread gets the lock first.
#pragma once

#include "sim/core/gpu_spec.h"
#include "sim/execute/launch.h"

namespace warpbook::sim::runtime {

// Null for code that cannot stand in for the optimised build.
std::shared_ptr<const ptx::Module> parse_for_pre_run(const std::string& text);

// Whether the kernel, or a function that it may call, has both a swap and a release.
bool may_use_locks(const ptx::Module& code, const std::string& kernel);

// Runs `code` with the variables of `real`, and returns the findings that hold for the real launch
// too. Throws Unsupported for a launch that uses the heap, or too much memory to copy.
std::vector<Finding> run_on_copies(const std::shared_ptr<const ptx::Module>& code,
                                   LoadedModule& real, Launch launch, DeviceMemory& memory,
                                   int device, const GpuSpec& gpu);

}  // namespace warpbook::sim::runtime
