// What every function of the C API shares. Such a function checks what only CUDA's types can get
// wrong, translates them, and leaves the rest to the Runtime.
#pragma once

#include <cuda_runtime_api.h>

#include "sim/runtime/api/process.h"

namespace warpbook::sim::runtime {

// Runs `body(ApiCall&)` as the call `name`, on the process's runtime.
template <typename Body>
cudaError_t api(const char* name, const Body& body, CallKind kind = CallKind::kWork) {
  const ProcessLock lock;
  return static_cast<cudaError_t>(instance().call(this_thread(), name, kind, body));
}

template <typename Body>
cudaError_t query(const char* name, const Body& body) {
  return api(name, body, CallKind::kQuery);
}

// CUDA's handles are pointers to types that are never defined, so they can carry our numbers.
inline Handle handle_of(const void* cuda_handle) { return address_of(cuda_handle); }

template <typename T>
void store_handle(T*& cuda_handle, Handle handle) {
  cuda_handle = reinterpret_cast<T*>(handle);
}

// Set during the calls of a program built with --default-stream per-thread.
inline constinit thread_local bool per_thread_default_stream = false;

inline Handle stream_of(cudaStream_t stream) {
  if (stream == nullptr) return per_thread_default_stream ? kPerThreadStream : kLegacyStream;
  if (stream == cudaStreamLegacy) return kLegacyStream;
  return stream == cudaStreamPerThread ? kPerThreadStream : handle_of(stream);
}

// For an enumeration of ours that is cast from CUDA's.
constexpr bool same_number(auto ours, auto theirs) {
  return static_cast<int>(ours) == static_cast<int>(theirs);
}

}  // namespace warpbook::sim::runtime
