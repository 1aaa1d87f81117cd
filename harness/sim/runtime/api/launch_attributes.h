// The attributes that a launch or a graph's kernel node may have.
#pragma once

#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {

inline Dim3 dim_of(dim3 dim) { return {dim.x, dim.y, dim.z}; }

void apply_attribute(ApiCall& call, cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value,
                     LaunchConfig& config);
LaunchConfig config_of(ApiCall& call, const cudaLaunchConfig_t* given);

}  // namespace warpbook::sim::runtime
