// What a device says about itself.
#include <algorithm>
#include <cstdio>
#include <limits>

#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {
namespace {

// A data-centre GPU, whose minor version is 0, has many more double-precision units.
int single_to_double_ratio(const GpuSpec& gpu) { return gpu.minor == 0 ? 2 : 32; }

cudaDeviceProp properties_of(const Device& device) {
  const GpuSpec& gpu = device.spec;
  cudaDeviceProp p{};
  std::snprintf(p.name, sizeof p.name, "Simulated %s", std::string(gpu.name).c_str());
  p.uuid.bytes[15] = static_cast<char>(device.index + 1);
  p.pciBusID = device.index + 1;
  p.major = gpu.major;
  p.minor = gpu.minor;
  p.totalGlobalMem = device.memory_bytes;
  p.totalConstMem = gpu.constant_bytes;
  p.memPitch = std::numeric_limits<int>::max();
  p.memoryBusWidth = gpu.memory_bus_bits;
  p.l2CacheSize = gpu.l2_bytes;
  p.persistingL2CacheMaxSize = static_cast<int>(device.max_persisting_l2_bytes());
  p.accessPolicyMaxWindowSize = gpu.major >= 8 ? 128 << 20 : 0;
  p.multiProcessorCount = gpu.sms;
  p.warpSize = kWarpSize;
  p.maxThreadsPerBlock = kMaxThreadsPerBlock;
  std::copy(gpu.max_block.begin(), gpu.max_block.end(), p.maxThreadsDim);
  std::copy(gpu.max_grid.begin(), gpu.max_grid.end(), p.maxGridSize);
  p.maxThreadsPerMultiProcessor = gpu.max_warps_per_sm * kWarpSize;
  p.maxBlocksPerMultiProcessor = gpu.max_blocks_per_sm;
  p.regsPerBlock = p.regsPerMultiprocessor = gpu.registers_per_sm;
  p.sharedMemPerBlock = gpu.default_shared_bytes_per_block;
  p.sharedMemPerBlockOptin = gpu.max_shared_bytes_per_block;
  p.sharedMemPerMultiprocessor = gpu.shared_bytes_per_sm;
  p.reservedSharedMemPerBlock = gpu.reserved_shared_bytes();
  p.textureAlignment = p.surfaceAlignment = gpu.textures.alignment;
  p.texturePitchAlignment = gpu.textures.pitch_alignment;
  p.maxTexture1D = gpu.textures.max_2d[0];
  std::copy_n(gpu.textures.max_2d.begin(), 2, p.maxTexture2D);
  std::copy_n(gpu.textures.max_2d_linear.begin(), 3, p.maxTexture2DLinear);
  std::fill_n(p.maxTexture3D, 3, gpu.textures.max_3d);
  p.asyncEngineCount = gpu.copy_engines;
  p.canMapHostMemory = p.concurrentKernels = p.unifiedAddressing = p.ECCEnabled = 1;
  p.streamPrioritiesSupported = p.globalL1CacheSupported = p.localL1CacheSupported = 1;
  p.managedMemory = p.concurrentManagedAccess = p.computePreemptionSupported = 1;
  p.canUseHostPointerForRegisteredMem = p.hostRegisterSupported = 1;
  p.cooperativeLaunch = p.memoryPoolsSupported = 1;
  p.clusterLaunch = static_cast<int>(gpu.major >= 9);
#if CUDART_VERSION < 13000
  p.clockRate = gpu.clock_khz;
  p.memoryClockRate = gpu.memory_clock_khz;
  p.deviceOverlap = 1;
  p.maxTexture1DLinear = gpu.textures.max_1d_linear;
  p.singleToDoublePrecisionPerfRatio = single_to_double_ratio(gpu);
#endif
  return p;
}

int attribute_of(ApiCall& call, const Device& device, cudaDeviceAttr attribute) {
  const GpuSpec& gpu = device.spec;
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
      {cudaDevAttrClockRate, gpu.clock_khz},
      {cudaDevAttrMemoryClockRate, gpu.memory_clock_khz},
      {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
      {cudaDevAttrL2CacheSize, p.l2CacheSize},
      {cudaDevAttrMaxPersistingL2CacheSize, p.persistingL2CacheMaxSize},
      {cudaDevAttrMaxAccessPolicyWindowSize, p.accessPolicyMaxWindowSize},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, single_to_double_ratio(gpu)},
      {cudaDevAttrPciBusId, p.pciBusID},
      {cudaDevAttrTextureAlignment, p.textureAlignment},
      {cudaDevAttrSurfaceAlignment, p.surfaceAlignment},
      {cudaDevAttrTexturePitchAlignment, p.texturePitchAlignment},
      {cudaDevAttrMaxTexture1DWidth, p.maxTexture1D},
      {cudaDevAttrMaxTexture1DLinearWidth, gpu.textures.max_1d_linear},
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
      {cudaDevAttrClusterLaunch, p.clusterLaunch},
      {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported}};
  for (const auto& [name, value] : known) {
    if (name == attribute) return static_cast<int>(value);
  }
  call.require_argument(attribute > 0 && attribute < cudaDevAttrMax, "attr");
  return 0;  // The rest describe features that a simulated device lacks.
}

// Mainly how many of the wishes a device meets. Having just the wished version breaks a tie.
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

extern "C" {

// CUDA 12's headers rename this function with a macro, so __func__ would be the wrong name.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return query("cudaGetDeviceProperties", [&](ApiCall& call) {
    const Device& found = instance().devices().at(call, device);
    call.output(prop, "prop") = properties_of(found);
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return query(__func__, [&](ApiCall& call) {
    const Device& found = instance().devices().at(call, device);
    call.output(value, "value") = attribute_of(call, found, attr);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* prop) {
  return query(__func__, [&](ApiCall& call) {
    call.require_argument(prop != nullptr, "prop");
    int& best = call.output(device, "device") = 0;
    Devices& devices = instance().devices();
    const auto score = [&](int index) { return fitness(properties_of(devices[index]), *prop); };
    for (int other = 1; other < devices.count(); ++other) {
      if (score(other) > score(best)) best = other;
    }
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device) {
  return query(__func__, [&](ApiCall& call) {
    const Device& found = instance().devices().at(call, device);
    call.require_argument(len > 0, "len");
    const int length = std::snprintf(&call.output(pciBusId, "pciBusId"), len, "0000:%02X:00.0",
                                     properties_of(found).pciBusID);
    call.require_argument(length < len, "len");
  });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
