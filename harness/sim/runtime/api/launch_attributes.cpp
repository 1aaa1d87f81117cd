#include "sim/runtime/api/launch_attributes.h"

namespace warpbook::sim::runtime {

void apply_attribute(ApiCall& call, cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value,
                     LaunchConfig& config) {
  switch (id) {
    case cudaLaunchAttributeCooperative:
      config.cooperative = value.cooperative != 0;
      return;
    case cudaLaunchAttributeClusterDimension:
      config.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
      if (config.cluster == Dim3{0, 0, 0}) config.cluster.reset();
      return;
    // This one lets a kernel start before the one ahead of it ends, which a GPU need not do.
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    // The rest are hints, and change no result.
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeSynchronizationPolicy:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributeMemSyncDomain:
    case cudaLaunchAttributeMemSyncDomainMap:
#if CUDART_VERSION >= 12080
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
    case cudaLaunchAttributePreferredClusterDimension:
#endif
      return;
    default:
      constexpr unsigned kPastAnyAttribute = 64;
      call.require_argument(static_cast<unsigned>(id) < kPastAnyAttribute, "attribute");
      throw Unsupported("launch attribute " + std::to_string(id));
  }
}

LaunchConfig config_of(ApiCall& call, const cudaLaunchConfig_t* given) {
  call.require_argument(given != nullptr, "config");
  call.require_argument(given->numAttrs == 0 || given->attrs != nullptr, "attrs");
  LaunchConfig config{dim_of(given->gridDim), dim_of(given->blockDim), given->dynamicSmemBytes,
                      stream_of(given->stream)};
  for (unsigned index = 0; index < given->numAttrs; ++index) {
    apply_attribute(call, given->attrs[index].id, given->attrs[index].val, config);
  }
  return config;
}

}  // namespace warpbook::sim::runtime
