#include "sim/runtime/kernels/launcher.h"

#include <algorithm>
#include <cstring>

namespace warpbook::sim::runtime {
namespace {

std::string spell(Dim3 dim) {
  return std::to_string(dim.x) + ',' + std::to_string(dim.y) + ',' + std::to_string(dim.z);
}

}  // namespace

Kernel& Launcher::kernel(ApiCall& call, const void* stub) {
  if (Kernel* const found = modules_.find_kernel(stub)) return *found;
  call.fail(has_cuda_13_errors_ && stub != nullptr ? CudaError::kInvalidResourceHandle
                                                   : CudaError::kInvalidDeviceFunction,
            FindingType::kInvalidLaunchUnknownKernel);
}

int Launcher::max_block_threads(const Kernel& kernel, int device) {
  const GpuSpec& gpu = devices_[device].spec;
  const int bound = static_cast<int>(kernel.info(device).max_threads);
  // A thread's registers come in eights, and each scheduler's share of them holds whole warps.
  const int per_warp = std::max((kernel.registers_per_thread() + 7) / 8 * 8, 8) * kWarpSize;
  const int warps = gpu.registers_per_sm / gpu.schedulers_per_sm / per_warp * gpu.schedulers_per_sm;
  return std::min(
      {kMaxThreadsPerBlock, warps * kWarpSize, bound != 0 ? bound : kMaxThreadsPerBlock});
}

int Launcher::max_dynamic_shared_bytes(const Kernel& kernel, int device) {
  return kernel.attributes[device].max_dynamic_shared_bytes.value_or(
      devices_[device].spec.default_shared_bytes_per_block -
      static_cast<int>(kernel.info(device).static_shared_bytes));
}

int Launcher::resident_blocks(const Kernel& kernel, int device, int threads,
                              std::size_t dynamic_bytes) {
  if (threads > max_block_threads(kernel, device) ||
      dynamic_bytes > static_cast<std::size_t>(max_dynamic_shared_bytes(kernel, device))) {
    return 0;
  }
  const GpuSpec& gpu = devices_[device].spec;
  const int shared = static_cast<int>(kernel.info(device).static_shared_bytes + dynamic_bytes);
  const int warps = (threads + kWarpSize - 1) / kWarpSize;
  // The blocks must fit both the GPU that runs them and the one that the device claims to be.
  return std::min({model::resident_blocks(devices_.modelled_gpu(), threads,
                                          kernel.registers_per_thread(), shared),
                   gpu.max_blocks_per_sm, gpu.max_warps_per_sm / warps,
                   gpu.shared_bytes_per_sm / std::max(shared, 1)});
}

unsigned Launcher::max_cluster_size(const Kernel& kernel, int device) {
  constexpr unsigned kPortable = 8;
  return kernel.attributes[device].allows_large_clusters ? 2 * kPortable : kPortable;
}

std::optional<Dim3> Launcher::cluster_of(ApiCall& call, const Kernel& kernel,
                                         const LaunchConfig& config) {
  const int device = call.device();
  std::optional<Dim3> required = kernel.info(device).required_cluster;
  if (const Dim3 set = kernel.attributes[device].required_cluster; set != Dim3{0, 0, 0}) {
    required = set;
  }
  const std::optional<Dim3> cluster = config.cluster ? config.cluster : required;
  if (!cluster) return std::nullopt;

  const auto reject = [&](FindingType type, Facts facts = {}) {
    facts.insert({{fact::kKernel, kernel.readable_name},
                  {fact::kGrid, spell(config.grid)},
                  {fact::kBlock, spell(config.block)},
                  {fact::kCluster, spell(*cluster)}});
    call.fail(CudaError::kInvalidClusterSize, type, std::move(facts));
  };
  if (required && required != cluster) {
    reject(FindingType::kInvalidLaunchClusterMismatch, {{fact::kExpected, spell(*required)}});
  }
  if (const unsigned limit = max_cluster_size(kernel, device); cluster->count() > limit) {
    reject(FindingType::kInvalidLaunchClusterTooLarge,
           {{fact::kValue, cluster->count()}, {fact::kLimit, limit}});
  }
  if (cluster->count() == 0 || config.grid.x % cluster->x != 0 || config.grid.y % cluster->y != 0 ||
      config.grid.z % cluster->z != 0) {
    reject(FindingType::kInvalidLaunchPartialCluster);
  }
  return cluster;
}

void Launcher::validate(ApiCall& call, const Kernel& kernel, const LaunchConfig& config) {
  using enum FindingType;
  const auto reject = [&](CudaError error, FindingType type, std::uint64_t value,
                          std::uint64_t limit, Facts facts = {}) {
    facts.insert({{fact::kKernel, kernel.readable_name},
                  {fact::kGrid, spell(config.grid)},
                  {fact::kBlock, spell(config.block)},
                  {fact::kValue, value},
                  {fact::kLimit, limit}});
    call.fail(error, type, std::move(facts));
  };
  const int device = call.device();
  const GpuSpec& gpu = devices_[device].spec;
  const CudaError bad_shape =
      has_cuda_13_errors_ ? CudaError::kInvalidValue : CudaError::kInvalidConfiguration;
  const std::uint64_t threads = config.block.count();
  if (threads > kMaxThreadsPerBlock) {
    reject(bad_shape, kInvalidLaunchBlockTooLarge, threads, kMaxThreadsPerBlock);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const auto check = [&](Dim3 dim, unsigned limit, FindingType empty, FindingType large) {
      const unsigned size = std::array{dim.x, dim.y, dim.z}[axis];
      if (size != 0 && size <= limit) return;
      reject(bad_shape, size == 0 ? empty : large, size, limit,
             {{fact::kAxis, std::string(1, "xyz"[axis])}});
    };
    check(config.grid, gpu.max_grid[axis], kInvalidLaunchEmptyGrid, kInvalidLaunchGridDimension);
    check(config.block, gpu.max_block[axis], kInvalidLaunchEmptyBlock,
          kInvalidLaunchBlockDimension);
  }

  const KernelInfo& info = kernel.info(device);
  if (info.max_threads != 0 && threads > info.max_threads) {
    reject(CudaError::kInvalidValue, kInvalidLaunchLaunchBounds, threads, info.max_threads);
  }
  if (const unsigned limit = max_block_threads(kernel, device); threads > limit) {
    reject(CudaError::kLaunchOutOfResources, kInvalidLaunchTooManyRegisters, threads, limit,
           {{fact::kRegisters, kernel.registers_per_thread()}});
  }
  if (const unsigned limit = max_dynamic_shared_bytes(kernel, device);
      config.shared_bytes > limit) {
    reject(CudaError::kInvalidValue, kInvalidLaunchTooMuchSharedMemory,
           info.static_shared_bytes + config.shared_bytes, info.static_shared_bytes + limit,
           {{fact::kStaticBytes, info.static_shared_bytes},
            {fact::kDynamicBytes, config.shared_bytes}});
  }
  if (!config.cooperative) return;
  const unsigned limit =
      gpu.sms * resident_blocks(kernel, device, static_cast<int>(threads), config.shared_bytes);
  if (config.grid.count() > limit) {
    reject(CudaError::kCooperativeLaunchTooLarge, kInvalidLaunchCooperativeTooLarge,
           config.grid.count(), limit);
  }
}

void Launcher::launch(ApiCall& call, const void* stub, const LaunchConfig& config,
                      void** arguments) {
  call.mark_as_launch();
  Stream& stream = streams_.at(call, config.stream);
  stream.require_device(call, call.device());
  Task task;
  try {
    task = node(call, stub, config, arguments);
  } catch (const CallFailed&) {
    if (stream.capture) stream.capture->invalidated = true;
    throw;
  }
  if (!stream.capture) call.spend(model::HostCall::kLaunch);
  streams_.submit(call, stream, task);
}

Task Launcher::node(ApiCall& call, const void* stub, const LaunchConfig& config, void** arguments) {
  call.mark_as_launch();
  const Kernel& launched = kernel(call, stub);
  validate(call, launched, config);

  Launch launch;
  launch.kernel = launched.name;
  launch.grid = config.grid;
  launch.block = config.block;
  launch.dynamic_shared_bytes = static_cast<std::uint32_t>(config.shared_bytes);
  launch.registers_per_thread = launched.registers_per_thread();
  launch.cooperative = config.cooperative;
  const std::optional<Dim3> cluster = cluster_of(call, launched, config);
  launch.cluster = cluster.value_or(Dim3{});
  launch.explicit_cluster = cluster.has_value();
  for (const KernelInfo::Parameter& parameter : launched.info(call.device()).parameters) {
    call.require_argument(arguments != nullptr && *arguments != nullptr, "args");
    launch.parameters.resize(parameter.offset + parameter.size);
    std::memcpy(launch.parameters.data() + parameter.offset, *arguments++, parameter.size);
  }

  const auto given = std::make_shared<KernelCall>(KernelCall{stub, config, launch.parameters, {}});
  for (const KernelInfo::Parameter& parameter : launched.info(call.device()).parameters) {
    given->arguments.push_back(given->parameters.data() + parameter.offset);
  }
  Task task = runner_.task(call, launched, std::move(launch));
  task.parameters = given;
  task.signature = {config.cooperative};
  return task;
}

}  // namespace warpbook::sim::runtime
