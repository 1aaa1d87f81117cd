// Stream-ordered memory, and the pool that each device takes it from.
#include <span>

#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {
namespace {

// The handle of a device's default pool is this plus the device's index.
constexpr std::uint64_t kFirstPoolHandle = 0x100;

Device& device_of_pool(ApiCall& call, cudaMemPool_t pool) {
  const std::uint64_t index = handle_of(pool) - kFirstPoolHandle;
  if (index >= static_cast<std::uint64_t>(instance().devices().count())) {
    call.fail(CudaError::kInvalidResourceHandle, FindingType::kInvalidApiBadHandle,
              {{fact::kHandle, "pool"}});
  }
  return instance().devices()[static_cast<int>(index)];
}

cudaError_t pool_call(const char* name, cudaMemPool_t* pool, int device) {
  return api(name, [&](ApiCall& call) {
    instance().devices().at(call, device);
    store_handle(call.output(pool, "memPool"), kFirstPoolHandle + device);
  });
}

std::uint64_t& pool_attribute(ApiCall& call, cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  call.require_argument(attribute > 0 && attribute <= cudaMemPoolAttrUsedMemHigh, "attr");
  if (attribute != cudaMemPoolAttrReleaseThreshold) {
    throw Unsupported("memory pool attributes other than the release threshold");
  }
  return device_of_pool(call, pool).settings.pool_release_threshold;
}

int device_of(ApiCall& call, const cudaMemLocation& location) {
  call.require_argument(location.type == cudaMemLocationTypeDevice, "location");
  return instance().devices().at(call, location.id).index;
}

}  // namespace

extern "C" {

cudaError_t cudaMallocAsync(void** devPtr, std::size_t size, cudaStream_t hStream) {
  return api(__func__, [&](ApiCall& call) {
    call.output(devPtr, "devPtr") = nullptr;
    *devPtr = instance().allocator().allocate_async(call, size, stream_of(hStream));
  });
}

cudaError_t cudaMallocFromPoolAsync(void** ptr, std::size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream) {
  return api(__func__, [&](ApiCall& call) {
    const int device = device_of_pool(call, memPool).index;
    call.output(ptr, "devPtr") = nullptr;
    *ptr = instance().allocator().allocate_async(call, size, stream_of(stream), device);
  });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return api(__func__, [&](ApiCall& call) {
    instance().allocator().free_async(call, devPtr, stream_of(hStream));
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int device) {
  return pool_call(__func__, memPool, device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
  return pool_call(__func__, memPool, device);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return api(__func__, [&](ApiCall& call) {
    std::uint64_t& attribute = pool_attribute(call, memPool, attr);
    attribute = call.output(static_cast<std::uint64_t*>(value), "value");
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return api(__func__, [&](ApiCall& call) {
    call.output(static_cast<std::uint64_t*>(value), "value") = pool_attribute(call, memPool, attr);
  });
}

// A pool here keeps nothing back, so there is nothing to trim.
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, std::size_t /*minBytesToKeep*/) {
  return api(__func__, [&](ApiCall& call) { device_of_pool(call, memPool); });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const cudaMemAccessDesc* descList,
                                 std::size_t count) {
  return api(__func__, [&](ApiCall& call) {
    Device& owner = device_of_pool(call, memPool);
    call.require_argument(count == 0 || descList != nullptr, "descList");
    for (const cudaMemAccessDesc& access : std::span(descList, count)) {
      const int user = device_of(call, access.location);
      const bool is_granted = access.flags == cudaMemAccessFlagsProtReadWrite;
      if (user == owner.index && !is_granted) {
        call.fail(CudaError::kInvalidDevice, FindingType::kInvalidApiBadArgument,
                  {{fact::kArgument, "location"}});
      }
      if (access.flags == cudaMemAccessFlagsProtRead)
        throw Unsupported("read-only access to a pool");
      owner.settings.pool_access[user] = is_granted;
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t memPool,
                                 cudaMemLocation* location) {
  return api(__func__, [&](ApiCall& call) {
    const Device& owner = device_of_pool(call, memPool);
    const int user = device_of(call, call.output(location, "location"));
    call.output(flags, "flags") = user == owner.index || owner.settings.pool_access[user]
                                      ? cudaMemAccessFlagsProtReadWrite
                                      : cudaMemAccessFlagsProtNone;
  });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
