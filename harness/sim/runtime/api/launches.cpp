// Kernel launches, function attributes and occupancy.
#include <utility>

#include "sim/runtime/api/launch_attributes.h"

namespace warpbook::sim::runtime {
namespace {

// <<<>>> pushes its configuration, and the kernel's stub pops it. It is a stack because an argument
// may itself launch a kernel, and a bare list because a static destructor may launch after
// thread-local containers are gone.
struct PushedLaunch {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
  HostSite site;
  PushedLaunch* below;
};
constinit thread_local PushedLaunch* pushed_launch = nullptr;
constinit thread_local PushedLaunch* popped_launch = nullptr;

LaunchConfig plain_config(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream,
                          bool cooperative = false) {
  return {dim_of(grid), dim_of(block), shared_bytes, stream_of(stream), cooperative};
}

// Every way to launch counts under one name.
cudaError_t launch_call(const void* function, const LaunchConfig& config, void** arguments) {
  const std::unique_ptr<PushedLaunch> chevrons(std::exchange(popped_launch, nullptr));
  return api("launch", [&](ApiCall& call) {
    if (chevrons) call.set_site(std::move(chevrons->site));
    instance().launcher().launch(call, function, config, arguments);
  });
}

cudaError_t occupancy_call(const char* name, int* blocks, const void* function, int threads,
                           std::size_t dynamic_bytes, unsigned flags) {
  return api(name, [&](ApiCall& call) {
    call.require_argument(flags <= cudaOccupancyDisableCachingOverride, "flags");
    Launcher& launcher = instance().launcher();
    call.require_argument(threads > 0, "blockSize");
    call.output(blocks, "numBlocks") = launcher.resident_blocks(
        launcher.kernel(call, function), call.device(), threads, dynamic_bytes);
  });
}

void set_function_attribute(ApiCall& call, Kernel& kernel, cudaFuncAttribute attribute, int value) {
  const KernelInfo& info = kernel.info(call.device());
  Kernel::Attributes& attributes = kernel.attributes[call.device()];
  const auto set_cluster_side = [&](std::uint32_t& side) {
    if (info.required_cluster) {
      call.fail(CudaError::kNotPermitted, FindingType::kInvalidApiBadArgument,
                {{fact::kArgument, "attr"}});
    }
    call.require_argument(value >= 0, "value");
    side = value;
  };
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize: {
      const int room = instance().devices().current(call).spec.max_shared_bytes_per_block -
                       static_cast<int>(info.static_shared_bytes);
      call.require_argument(value >= 0 && value <= room, "value");
      attributes.max_dynamic_shared_bytes = value;
      return;
    }
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      call.require_argument(value >= -1 && value <= 100, "value");
      attributes.preferred_carveout = value;
      return;
    case cudaFuncAttributeRequiredClusterWidth:
      return set_cluster_side(attributes.required_cluster.x);
    case cudaFuncAttributeRequiredClusterHeight:
      return set_cluster_side(attributes.required_cluster.y);
    case cudaFuncAttributeRequiredClusterDepth:
      return set_cluster_side(attributes.required_cluster.z);
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
      attributes.allows_large_clusters = value != 0;
      return;
    default:
      call.require_argument(attribute == cudaFuncAttributeClusterSchedulingPolicyPreference,
                            "attr");
  }
}

int resident_blocks_of(ApiCall& call, const Kernel& kernel, const LaunchConfig& config) {
  const std::uint64_t threads = config.block.count();
  call.require_argument(threads > 0 && threads <= kMaxThreadsPerBlock, "blockDim");
  return instance().launcher().resident_blocks(kernel, call.device(), static_cast<int>(threads),
                                               config.shared_bytes);
}

}  // namespace

extern "C" {

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chose these names.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                     cudaStream_t stream) {
  const ProcessLock lock;
  pushed_launch =
      new PushedLaunch{grid, block, shared_bytes, stream, capture_host_site(), pushed_launch};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                       void* stream) {
  if (pushed_launch == nullptr) {
    return api("launch", [](ApiCall& call) {
      call.fail(CudaError::kMissingConfiguration, FindingType::kInvalidLaunchUnknownKernel);
    });
  }
  popped_launch = std::exchange(pushed_launch, pushed_launch->below);
  *grid = popped_launch->grid;
  *block = popped_launch->block;
  *shared_bytes = popped_launch->shared_bytes;
  *static_cast<cudaStream_t*>(stream) = popped_launch->stream;
  return cudaSuccess;
}

// A kernel's handle is the address of its stub.
cudaError_t __cudaGetKernel(const void** kernel, const void* function) {
  *kernel = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args,
                               std::size_t shared_bytes, cudaStream_t stream) {
  return launch_call(kernel, plain_config(grid, block, shared_bytes, stream), args);
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             std::size_t sharedMem, cudaStream_t stream) {
  return launch_call(func, plain_config(gridDim, blockDim, sharedMem, stream), args);
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        std::size_t sharedMem, cudaStream_t stream) {
  return launch_call(func, plain_config(gridDim, blockDim, sharedMem, stream, true), args);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  return api("launch", [&](ApiCall& call) {
    instance().launcher().launch(call, func, config_of(call, config), args);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return api(__func__, [&](ApiCall& call) {
    Launcher& launcher = instance().launcher();
    const Kernel& kernel = launcher.kernel(call, func);
    const int device = call.device();
    const KernelInfo& info = kernel.info(device);
    cudaFuncAttributes& result = call.output(attr, "attr") = {};
    result.sharedSizeBytes = info.static_shared_bytes;
    result.localSizeBytes = info.local_bytes;
    for (const ptx::Variable& variable : kernel.module->code().variables) {
      if (variable.space == ptx::Space::kConst) result.constSizeBytes += variable.size;
    }
    result.maxThreadsPerBlock = launcher.max_block_threads(kernel, device);
    result.numRegs = kernel.registers_per_thread();
    result.ptxVersion = kernel.module->code().target;
    const GpuSpec& gpu = instance().devices()[device].spec;
    result.binaryVersion = 10 * gpu.major + gpu.minor;
    result.maxDynamicSharedSizeBytes = launcher.max_dynamic_shared_bytes(kernel, device);
    result.preferredShmemCarveout = kernel.attributes[device].preferred_carveout;
    const Dim3 cluster = info.required_cluster.value_or(kernel.attributes[device].required_cluster);
    result.requiredClusterWidth = static_cast<int>(cluster.x);
    result.requiredClusterHeight = static_cast<int>(cluster.y);
    result.requiredClusterDepth = static_cast<int>(cluster.z);
    result.clusterDimMustBeSet = static_cast<int>(info.required_cluster.has_value());
    result.nonPortableClusterSizeAllowed =
        static_cast<int>(kernel.attributes[device].allows_large_clusters);
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return api(__func__, [&](ApiCall& call) {
    set_function_attribute(call, instance().launcher().kernel(call, func), attr, value);
  });
}

// Only a hint, which a GPU is free to ignore as well.
cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache cacheConfig) {
  return api(__func__, [&](ApiCall& call) {
    instance().launcher().kernel(call, func);
    call.require_argument(static_cast<unsigned>(cacheConfig) <= cudaFuncCachePreferEqual,
                          "cacheConfig");
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* func, cudaSharedMemConfig /*config*/) {
  return api(__func__, [&](ApiCall& call) { instance().launcher().kernel(call, func); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize,
                                                          std::size_t dynamicSMemSize) {
  return occupancy_call(__func__, numBlocks, func, blockSize, dynamicSMemSize,
                        cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   std::size_t dynamicSMemSize,
                                                                   unsigned flags) {
  return occupancy_call(__func__, numBlocks, func, blockSize, dynamicSMemSize, flags);
}

// A GPU may fit fewer, since a cluster cannot span two of its groups of SMs.
cudaError_t cudaOccupancyMaxActiveClusters(int* numClusters, const void* func,
                                           const cudaLaunchConfig_t* launchConfig) {
  return api(__func__, [&](ApiCall& call) {
    const Kernel& kernel = instance().launcher().kernel(call, func);
    const LaunchConfig config = config_of(call, launchConfig);
    const Dim3 cluster = instance().launcher().cluster_of(call, kernel, config).value_or(Dim3{});
    call.output(numClusters, "numClusters") = instance().devices().current(call).spec.sms /
                                              static_cast<int>(cluster.count()) *
                                              resident_blocks_of(call, kernel, config);
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* clusterSize, const void* func,
                                                 const cudaLaunchConfig_t* launchConfig) {
  return api(__func__, [&](ApiCall& call) {
    const Kernel& kernel = instance().launcher().kernel(call, func);
    const bool fits = resident_blocks_of(call, kernel, config_of(call, launchConfig)) > 0;
    const std::optional<Dim3>& required = kernel.info(call.device()).required_cluster;
    const std::uint64_t size =
        required ? required->count() : Launcher::max_cluster_size(kernel, call.device());
    call.output(clusterSize, "clusterSize") = fits ? static_cast<int>(size) : 0;
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* dynamicSmemSize,
                                                      const void* func, int numBlocks,
                                                      int blockSize) {
  return api(__func__, [&](ApiCall& call) {
    Launcher& launcher = instance().launcher();
    const Kernel& kernel = launcher.kernel(call, func);
    const int device = call.device();
    call.require_argument(blockSize > 0, "blockSize");
    call.require_argument(
        numBlocks > 0 && launcher.resident_blocks(kernel, device, blockSize, 0) >= numBlocks,
        "numBlocks");
    std::size_t& bytes = call.output(dynamicSmemSize, "dynamicSmemSize") = 0;
    // A binary search, one bit at a time.
    for (std::size_t step = 1 << 30; step > 0; step /= 2) {
      if (launcher.resident_blocks(kernel, device, blockSize, bytes + step) >= numBlocks) {
        bytes += step;
      }
    }
  });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
