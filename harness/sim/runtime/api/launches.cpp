// Kernel launches, function attributes and occupancy.
#include <utility>

#include "sim/runtime/api/entry.h"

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

LaunchConfig config_of(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream,
                       bool cooperative = false) {
  return {{grid.x, grid.y, grid.z},
          {block.x, block.y, block.z},
          shared_bytes,
          stream_of(stream),
          cooperative};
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
                           std::size_t dynamic_bytes) {
  return api(name, [&](ApiCall& call) {
    Launcher& launcher = instance().launcher();
    call.require_argument(threads > 0, "blockSize");
    call.output(blocks, "numBlocks") = launcher.resident_blocks(
        launcher.kernel(call, function), call.device(), threads, dynamic_bytes);
  });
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
  return launch_call(kernel, config_of(grid, block, shared_bytes, stream), args);
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             std::size_t sharedMem, cudaStream_t stream) {
  return launch_call(func, config_of(gridDim, blockDim, sharedMem, stream), args);
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        std::size_t sharedMem, cudaStream_t stream) {
  return launch_call(func, config_of(gridDim, blockDim, sharedMem, stream, true), args);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  return api("launch", [&](ApiCall& call) {
    call.require_argument(config != nullptr, "config");
    LaunchConfig given =
        config_of(config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream);
    for (unsigned index = 0; index < config->numAttrs; ++index) {
      const cudaLaunchAttribute& attribute = config->attrs[index];
      if (attribute.id == cudaLaunchAttributeCooperative) {
        given.cooperative = attribute.val.cooperative != 0;
      } else if (attribute.id != cudaLaunchAttributeIgnore &&
                 attribute.id != cudaLaunchAttributePriority) {
        throw Unsupported("cudaLaunchKernelEx with attribute " + std::to_string(attribute.id));
      }
    }
    instance().launcher().launch(call, func, given, args);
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
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return api(__func__, [&](ApiCall& call) {
    Kernel& kernel = instance().launcher().kernel(call, func);
    const int device = call.device();
    if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      const int room = instance().devices()[device].spec.max_shared_bytes_per_block -
                       static_cast<int>(kernel.info(device).static_shared_bytes);
      call.require_argument(value >= 0 && value <= room, "value");
      kernel.attributes[device].max_dynamic_shared_bytes = value;
    } else if (attr == cudaFuncAttributePreferredSharedMemoryCarveout) {
      call.require_argument(value >= -1 && value <= 100, "value");
      kernel.attributes[device].preferred_carveout = value;
    } else {
      throw Unsupported("cudaFuncSetAttribute for thread block clusters");
    }
  });
}

// Only a hint, which a GPU is free to ignore as well.
cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache /*cacheConfig*/) {
  return api(__func__, [&](ApiCall& call) { instance().launcher().kernel(call, func); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize,
                                                          std::size_t dynamicSMemSize) {
  return occupancy_call(__func__, numBlocks, func, blockSize, dynamicSMemSize);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   std::size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
  return occupancy_call(__func__, numBlocks, func, blockSize, dynamicSMemSize);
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
