// Choosing, configuring, waiting for and resetting devices; peer access.
#include <bit>

#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {
namespace {

DeviceSettings& current_settings(const ApiCall& call) {
  return instance().devices().current(call).settings;
}

std::size_t& limit_setting(ApiCall& call, cudaLimit limit) {
  DeviceSettings& settings = current_settings(call);
  switch (limit) {
    case cudaLimitStackSize:
      return settings.stack_bytes;
    case cudaLimitPrintfFifoSize:
      return settings.printf_buffer_bytes;
    case cudaLimitMallocHeapSize:
      return settings.heap_bytes;
    case cudaLimitDevRuntimePendingLaunchCount:
      return settings.pending_launches;
    case cudaLimitMaxL2FetchGranularity:
      return settings.l2_fetch_bytes;
    case cudaLimitPersistingL2CacheSize:
      return settings.persisting_l2_bytes;
    default:
      call.require_argument(limit == cudaLimitDevRuntimeSyncDepth, "limit");
      call.fail(CudaError::kUnsupportedLimit, FindingType::kInvalidApiHandledError);
  }
}

void set_limit(ApiCall& call, cudaLimit limit, std::size_t value) {
  constexpr std::size_t kMaxStackBytes = 512 << 10, kStackAlignment = 16;
  const Device& device = instance().devices().current(call);
  std::size_t& setting = limit_setting(call, limit);
  const auto require_unused = [&](bool is_used, const char* function) {
    if (!is_used) return;
    call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiLimitTooLate,
              {{fact::kReason, function}});
  };
  switch (limit) {
    case cudaLimitStackSize:
      call.require_argument(value <= kMaxStackBytes, "value");
      value = (value + kStackAlignment - 1) / kStackAlignment * kStackAlignment;
      break;
    case cudaLimitPrintfFifoSize:
      require_unused(device.settings.has_printf_buffer, "printf");
      break;
    case cudaLimitMallocHeapSize:
      require_unused(device.settings.has_heap, "malloc");
      break;
    case cudaLimitMaxL2FetchGranularity:
      call.require_argument(value <= kLineBytes, "value");
      break;
    case cudaLimitPersistingL2CacheSize:
      call.require_argument(value <= device.max_persisting_l2_bytes(), "value");
      break;
    default:
      break;
  }
  if (value > device.memory_bytes) {
    call.fail(CudaError::kMemoryAllocation, FindingType::kInvalidApiHandledError);
  }
  setting = value;
}

void set_device_flags(ApiCall& call, int device, unsigned flags) {
  call.require_argument(
      (flags & ~cudaDeviceMask) == 0 && std::popcount(flags & cudaDeviceScheduleMask) <= 1,
      "flags");
  instance().devices()[device].settings.flags = flags;
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return query(__func__,
               [&](ApiCall& call) { call.output(count, "count") = instance().devices().count(); });
}

cudaError_t cudaGetDevice(int* device) {
  return query(__func__, [&](ApiCall& call) { call.output(device, "device") = call.device(); });
}

cudaError_t cudaSetDevice(int device) {
  return query(__func__, [&](ApiCall& call) {
    call.thread().device = instance().devices().at(call, device).index;
  });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return api(__func__, [&](ApiCall& call) {
    instance().devices().at(call, device);
    if ((flags & cudaInitDeviceFlagsAreValid) != 0) set_device_flags(call, device, deviceFlags);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api(__func__, [&](ApiCall& call) { set_device_flags(call, call.device(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api(__func__, [&](ApiCall& call) {
    call.output(flags, "flags") = current_settings(call).flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [](ApiCall& call) { instance().streams().synchronize_device(call); });
}

#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
#endif

cudaError_t cudaDeviceReset() {
  return query(__func__, [](ApiCall& call) { instance().reset_device(call); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return api(__func__, [&](ApiCall& call) { set_limit(call, limit, value); });
}

// Nothing is kept in a simulated cache.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return api(__func__, [](ApiCall&) {});
}

cudaError_t cudaDeviceGetLimit(std::size_t* pValue, cudaLimit limit) {
  return api(__func__,
             [&](ApiCall& call) { call.output(pValue, "pValue") = limit_setting(call, limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cacheConfig) {
  return api(__func__, [&](ApiCall& call) {
    call.require_argument(static_cast<unsigned>(cacheConfig) <= cudaFuncCachePreferEqual,
                          "cacheConfig");
    current_settings(call).cache_preference = cacheConfig;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* pCacheConfig) {
  return api(__func__, [&](ApiCall& call) {
    call.output(pCacheConfig, "pCacheConfig") =
        static_cast<cudaFuncCache>(current_settings(call).cache_preference);
  });
}

// Banks are four bytes wide on every GPU that CUDA still supports, whatever is asked for.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*config*/) {
  return api(__func__, [](ApiCall&) {});
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* pConfig) {
  return api(__func__, [&](ApiCall& call) {
    call.output(pConfig, "pConfig") = cudaSharedMemBankSizeFourByte;
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
  return api(__func__, [&](ApiCall& call) {
    if (leastPriority != nullptr) *leastPriority = 0;
    if (greatestPriority != nullptr) {
      *greatestPriority = instance().devices().current(call).spec.greatest_stream_priority;
    }
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
  return query(__func__, [&](ApiCall& call) {
    instance().devices().at(call, device);
    instance().devices().at(call, peerDevice);
    call.output(canAccessPeer, "canAccessPeer") = static_cast<int>(device != peerDevice);
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attr, int srcDevice,
                                      int dstDevice) {
  return query(__func__, [&](ApiCall& call) {
    instance().devices().at(call, srcDevice);
    instance().devices().at(call, dstDevice);
    if (srcDevice == dstDevice) {
      call.fail(CudaError::kInvalidDevice, FindingType::kInvalidApiHandledError);
    }
    call.require_argument(attr >= cudaDevP2PAttrPerformanceRank, "attr");
    call.output(value, "value") = static_cast<int>(attr == cudaDevP2PAttrAccessSupported ||
                                                   attr == cudaDevP2PAttrNativeAtomicSupported);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
  return api(__func__, [&](ApiCall& call) {
    call.require_argument(flags == 0, "flags");
    instance().devices().set_peer_access(call, peerDevice, true);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  return api(__func__,
             [&](ApiCall& call) { instance().devices().set_peer_access(call, peerDevice, false); });
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  return query(__func__, [&](ApiCall& call) {
    call.output(driverVersion, "driverVersion") = CUDART_VERSION;
  });
}

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  return query(__func__, [&](ApiCall& call) {
    call.output(runtimeVersion, "runtimeVersion") = CUDART_VERSION;
  });
}

// As on a GPU with no profiler attached, these do nothing.
cudaError_t cudaProfilerStart() {
  return api(__func__, [](ApiCall&) {});
}

cudaError_t cudaProfilerStop() {
  return api(__func__, [](ApiCall&) {});
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
