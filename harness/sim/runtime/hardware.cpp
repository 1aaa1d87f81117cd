#include "sim/runtime/hardware.h"

#include <cstdio>

#include "sim/runtime/call.h"

namespace warpbook::sim::runtime {
namespace {

constexpr int kKiB = 1024;
constexpr Card kH100 = {"Simulated H100", 9,        0,       132,     2048, 32, 228 * kKiB,
                        227 * kKiB,       50 << 20, 1980000, 2619000, 5120, 8};
constexpr Card kUnlikeCards[] = {
    {"Simulated T4", 7, 5, 40, 1024, 16, 64 * kKiB, 64 * kKiB, 4 << 20, 1590000, 5001000, 256, 2},
    kH100,
    {"Simulated A10", 8, 6, 72, 1536, 16, 100 * kKiB, 99 * kKiB, 6 << 20, 1695000, 6251000, 384, 3},
    {"Simulated A100", 8, 0, 108, 2048, 32, 164 * kKiB, 163 * kKiB, 40 << 20, 1410000, 1215000,
     5120, 4}};

cudaDeviceProp properties_of(int device) {
  const Card& model = card(device);
  cudaDeviceProp p{};
  std::snprintf(p.name, sizeof p.name, "%s", model.name);
  p.uuid.bytes[15] = static_cast<char>(device + 1);
  p.pciBusID = device + 1;
  p.major = model.major;
  p.minor = model.minor;
  p.totalGlobalMem = memory_bytes(device);
  p.totalConstMem = 64 << 10;
  p.memPitch = 0x7fffffff;
  p.memoryBusWidth = model.bus_bits;
  p.l2CacheSize = model.l2_bytes;
  p.multiProcessorCount = model.multiprocessors;
  p.warpSize = kWarpSize;
  p.maxThreadsPerBlock = kMaxThreadsPerBlock;
  std::copy(kMaxBlock.begin(), kMaxBlock.end(), p.maxThreadsDim);
  std::copy(kMaxGrid.begin(), kMaxGrid.end(), p.maxGridSize);
  p.maxThreadsPerMultiProcessor = model.threads_per_multiprocessor;
  p.maxBlocksPerMultiProcessor = model.blocks_per_multiprocessor;
  p.regsPerBlock = p.regsPerMultiprocessor = kRegistersPerBlock;
  p.sharedMemPerBlock = kDefaultSharedBytes;
  p.sharedMemPerBlockOptin = model.opt_in_shared_bytes;
  p.sharedMemPerMultiprocessor = model.shared_bytes_per_multiprocessor;
  p.reservedSharedMemPerBlock = p.sharedMemPerMultiprocessor - p.sharedMemPerBlockOptin;
  p.textureAlignment = p.surfaceAlignment = kTextureAlignment;
  p.texturePitchAlignment = kTexturePitchAlignment;
  p.maxTexture1D = p.maxTexture2D[0] = p.maxTexture2DLinear[0] = static_cast<int>(kMaxTexture2D[0]);
  p.maxTexture2D[1] = static_cast<int>(kMaxTexture2D[1]);
  p.maxTexture2DLinear[1] = 65000;
  p.maxTexture2DLinear[2] = 2097120;
  std::fill_n(p.maxTexture3D, 3, kMaxTexture3D);
  p.asyncEngineCount = 3;
  p.canMapHostMemory = p.concurrentKernels = p.unifiedAddressing = p.ECCEnabled = 1;
  p.streamPrioritiesSupported = p.globalL1CacheSupported = p.localL1CacheSupported = 1;
  p.managedMemory = p.concurrentManagedAccess = p.computePreemptionSupported = 1;
  p.canUseHostPointerForRegisteredMem = p.hostRegisterSupported = 1;
  p.cooperativeLaunch = p.memoryPoolsSupported = 1;
#if CUDART_VERSION < 13000
  p.clockRate = model.clock_khz;
  p.memoryClockRate = model.memory_clock_khz;
  p.deviceOverlap = 1;
  p.maxTexture1DLinear = kMaxLinearTextureWidth;
  p.singleToDoublePrecisionPerfRatio = model.minor == 0 ? 2 : 32;
#endif
  return p;
}

int attribute_of(int device, cudaDeviceAttr attribute) {
  const cudaDeviceProp p = properties_of(device);
  const std::pair<cudaDeviceAttr, std::size_t> known[] = {
      {cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor},
      {cudaDevAttrReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, p.totalConstMem},
      {cudaDevAttrWarpSize, p.warpSize},
      {cudaDevAttrMaxPitch, p.memPitch},
      {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrComputeCapabilityMinor, p.minor},
      {cudaDevAttrClockRate, card(device).clock_khz},
      {cudaDevAttrMemoryClockRate, card(device).memory_clock_khz},
      {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
      {cudaDevAttrL2CacheSize, p.l2CacheSize},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, p.minor == 0 ? 2 : 32},
      {cudaDevAttrPciBusId, p.pciBusID},
      {cudaDevAttrTextureAlignment, p.textureAlignment},
      {cudaDevAttrSurfaceAlignment, p.surfaceAlignment},
      {cudaDevAttrTexturePitchAlignment, p.texturePitchAlignment},
      {cudaDevAttrMaxTexture1DWidth, p.maxTexture1D},
      {cudaDevAttrMaxTexture1DLinearWidth, kMaxLinearTextureWidth},
      {cudaDevAttrMaxTexture2DWidth, p.maxTexture2D[0]},
      {cudaDevAttrMaxTexture2DHeight, p.maxTexture2D[1]},
      {cudaDevAttrMaxTexture2DLinearWidth, p.maxTexture2DLinear[0]},
      {cudaDevAttrMaxTexture2DLinearHeight, p.maxTexture2DLinear[1]},
      {cudaDevAttrMaxTexture2DLinearPitch, p.maxTexture2DLinear[2]},
      {cudaDevAttrMaxTexture3DWidth, p.maxTexture3D[0]},
      {cudaDevAttrMaxTexture3DHeight, p.maxTexture3D[1]},
      {cudaDevAttrMaxTexture3DDepth, p.maxTexture3D[2]},
      {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrConcurrentKernels, p.concurrentKernels},
      {cudaDevAttrEccEnabled, p.ECCEnabled},
      {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
      {cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported},
      {cudaDevAttrGlobalL1CacheSupported, p.globalL1CacheSupported},
      {cudaDevAttrLocalL1CacheSupported, p.localL1CacheSupported},
      {cudaDevAttrManagedMemory, p.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
      {cudaDevAttrComputePreemptionSupported, p.computePreemptionSupported},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem},
      {cudaDevAttrHostRegisterSupported, p.hostRegisterSupported},
      {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
      {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported}};
  for (const auto& [name, value] : known) {
    if (name == attribute) return static_cast<int>(value);
  }
  require_argument(attribute > 0 && attribute < cudaDevAttrMax, "attr");
  return 0;  // The rest describe features that a simulated device lacks.
}

// How many of the wishes a device meets, and then whether it is of just the generation asked for.
int fitness(const cudaDeviceProp& has, const cudaDeviceProp& wish) {
  const std::pair version{has.major, has.minor};
  const std::pair wished_version{wish.major, wish.minor};
  const bool met[] = {version >= wished_version,
                      std::string_view(has.name) == wish.name,
                      has.totalGlobalMem >= wish.totalGlobalMem,
                      has.multiProcessorCount >= wish.multiProcessorCount,
                      has.maxThreadsPerMultiProcessor >= wish.maxThreadsPerMultiProcessor,
                      has.sharedMemPerMultiprocessor >= wish.sharedMemPerMultiprocessor,
                      has.sharedMemPerBlockOptin >= wish.sharedMemPerBlockOptin,
                      has.l2CacheSize >= wish.l2CacheSize,
                      has.memoryBusWidth >= wish.memoryBusWidth};
  return 2 * static_cast<int>(std::count(std::begin(met), std::end(met), true)) +
         static_cast<int>(version == wished_version);
}

}  // namespace

const Card& card(int device) {
  const Options& options = state().process_options;
  return options.unlike_devices ? kUnlikeCards[(options.seed + device) % kMaxDevices] : kH100;
}

std::uint64_t memory_bytes(int device) {
  return state().process_options.memory_limit() / 8 * card(device).memory_eighths;
}

int max_block_threads(const Kernel& kernel, int device) {
  const int bound = static_cast<int>(kernel.info(device).max_threads);
  // A thread's registers come in eights, and each quarter of a multiprocessor holds whole warps.
  const int per_warp = std::max((kernel.registers_per_thread() + 7) / 8 * 8, 8) * kWarpSize;
  const int by_registers = kRegistersPerBlock / 4 / per_warp * 4 * kWarpSize;
  return std::min({kMaxThreadsPerBlock, by_registers, bound != 0 ? bound : kMaxThreadsPerBlock});
}

int max_dynamic_shared_bytes(const Kernel& kernel, int device) {
  return kernel.attributes[device].max_dynamic_shared_bytes.value_or(
      kDefaultSharedBytes - static_cast<int>(kernel.info(device).static_shared_bytes));
}

int resident_blocks(const Kernel& kernel, int device, int threads, std::size_t dynamic_bytes) {
  if (threads > max_block_threads(kernel, device) ||
      dynamic_bytes > static_cast<std::size_t>(max_dynamic_shared_bytes(kernel, device))) {
    return 0;
  }
  const Card& limits = card(device);
  const int shared = static_cast<int>(kernel.info(device).static_shared_bytes + dynamic_bytes);
  const int warps = (threads + kWarpSize - 1) / kWarpSize;
  return std::min({model::resident_blocks(h100(), threads, kernel.registers_per_thread(), shared),
                   limits.blocks_per_multiprocessor,
                   limits.threads_per_multiprocessor / kWarpSize / warps,
                   limits.shared_bytes_per_multiprocessor / std::max(shared, 1)});
}

extern "C" {

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return query("cudaGetDeviceProperties", [&] {
    require_device(device);
    output(prop, "prop") = properties_of(device);
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return query(__func__, [&] {
    require_device(device);
    output(value, "value") = attribute_of(device, attr);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* prop) {
  return query(__func__, [&] {
    require_argument(prop != nullptr, "prop");
    int& best = output(device, "device") = 0;
    for (int other = 1; other < state().process_options.devices; ++other) {
      if (fitness(properties_of(other), *prop) > fitness(properties_of(best), *prop)) best = other;
    }
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device) {
  return query(__func__, [&] {
    require_device(device);
    require_argument(len > 0, "len");
    std::snprintf(&output(pciBusId, "pciBusId"), len, "0000:%02X:00.0",
                  properties_of(device).pciBusID);
  });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
