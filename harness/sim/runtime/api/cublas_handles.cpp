// The calls of cuBLAS that compute nothing: handles, their settings, statuses and copies.
#include <algorithm>

#include "sim/runtime/api/cublas.h"

namespace warpbook::sim::runtime {
namespace {

// Of a matrix that is stored column by column. A vector is one row.
cublasStatus_t copy_matrix(const char* name, int rows, int columns, int element_bytes,
                           const void* from, int from_step, void* to, int to_step,
                           Direction direction, Queue queue = {}) {
  return library_call(name, CUBLAS_STATUS_MAPPING_ERROR, [&](ApiCall& call) {
    require_value(call, rows >= 0 && columns >= 0 && element_bytes > 0, "size");
    require_value(call, from_step > 0 && to_step > 0, "increment or leading dimension");
    const auto bytes = [&](int elements) { return std::uint64_t{1} * elements * element_bytes; };
    Copy copy{{address_of(to), bytes(to_step)},
              {address_of(from), bytes(from_step)},
              {bytes(rows), static_cast<std::uint64_t>(columns)},
              direction};
    if (from_step == rows && to_step == rows) {
      copy.shape = {saturating_product(copy.shape.width, copy.shape.height)};
    }
    instance().transfers().copy(call, copy, queue);
  });
}

struct StatusText {
  cublasStatus_t status;
  const char* name;
  const char* meaning;
};

const StatusText& status_text(cublasStatus_t status) {
#define WARPBOOK_STATUS(name, meaning) \
  { CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, meaning }
  static constexpr StatusText kTexts[] = {
      WARPBOOK_STATUS(SUCCESS, "success"),
      WARPBOOK_STATUS(NOT_INITIALIZED, "the handle was not created"),
      WARPBOOK_STATUS(ALLOC_FAILED, "the library ran out of memory"),
      WARPBOOK_STATUS(INVALID_VALUE, "an argument has a value that is not allowed"),
      WARPBOOK_STATUS(ARCH_MISMATCH, "the GPU lacks a feature that the call needs"),
      WARPBOOK_STATUS(MAPPING_ERROR, "a copy to or from the GPU failed"),
      WARPBOOK_STATUS(EXECUTION_FAILED, "the work on the GPU failed"),
      WARPBOOK_STATUS(INTERNAL_ERROR, "the library failed"),
      WARPBOOK_STATUS(NOT_SUPPORTED, "the library does not do this"),
      WARPBOOK_STATUS(LICENSE_ERROR, "a licence is missing")};
#undef WARPBOOK_STATUS
  static constexpr StatusText kUnknown = {{}, "<unknown>", "<unknown>"};
  const auto found = std::ranges::find(kTexts, status, &StatusText::status);
  return found != std::end(kTexts) ? *found : kUnknown;
}

}  // namespace

extern "C" {

const char* cublasGetStatusName(cublasStatus_t status) { return status_text(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return status_text(status).meaning; }

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return library_call("cublasCreate", CUBLAS_STATUS_NOT_INITIALIZED, [&](ApiCall& call) {
    require_value(call, handle != nullptr, "handle");
    instance().streams().captures().require_unsafe_calls_allowed(call);  // It allocates.
    call.now().seconds += libraries::kCreateHandleSeconds;
    store_handle(*handle, instance().libraries().blas_handles().add(call, {}));
  });
}

// The manual promises that it waits for the device.
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return with_handle("cublasDestroy", handle, [&](ApiCall& call, BlasHandle&) {
    instance().libraries().blas_handles().erase(handle_of(handle));
    instance().streams().synchronize_device(call);
  });
}

// The library is not built with --default-stream per-thread, so to it 0 is the legacy stream.
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return with_handle("cublasSetStream", handle,
                     [&](ApiCall&, BlasHandle& blas) { blas.stream = stream_of(stream); });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return with_handle("cublasGetStream", handle, [&](ApiCall& call, BlasHandle& blas) {
    require_value(call, stream != nullptr, "streamId");
    store_handle(*stream, blas.stream == kLegacyStream ? 0 : blas.stream);
  });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return with_handle("cublasSetPointerMode", handle, [&](ApiCall& call, BlasHandle& blas) {
    require_value(call, static_cast<unsigned>(mode) <= CUBLAS_POINTER_MODE_DEVICE, "mode");
    blas.scalars_on_device = mode == CUBLAS_POINTER_MODE_DEVICE;
  });
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return with_handle("cublasGetPointerMode", handle, [&](ApiCall& call, BlasHandle& blas) {
    require_value(call, mode != nullptr, "mode");
    *mode = blas.scalars_on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST;
  });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return with_handle(__func__, handle, [&](ApiCall&, BlasHandle& blas) { blas.math_mode = mode; });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return with_handle(__func__, handle, [&](ApiCall& call, BlasHandle& blas) {
    require_value(call, mode != nullptr, "mode");
    *mode = static_cast<cublasMath_t>(blas.math_mode);
  });
}

// The stand-ins need no workspace.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return with_handle("cublasSetWorkspace", handle, [](ApiCall&, BlasHandle&) {});
}

#define WARPBOOK_COPIES(verb, direction)                                                          \
  cublasStatus_t cublas##verb##Vector(int n, int elemSize, const void* x, int incx, void* y,      \
                                      int incy) {                                                 \
    return copy_matrix(__func__, 1, n, elemSize, x, incx, y, incy, direction);                    \
  }                                                                                               \
  cublasStatus_t cublas##verb##VectorAsync(int n, int elemSize, const void* x, int incx, void* y, \
                                           int incy, cudaStream_t stream) {                       \
    return copy_matrix(__func__, 1, n, elemSize, x, incx, y, incy, direction,                     \
                       {stream_of(stream), true});                                                \
  }                                                                                               \
  cublasStatus_t cublas##verb##Matrix(int rows, int cols, int elemSize, const void* A, int lda,   \
                                      void* B, int ldb) {                                         \
    return copy_matrix(__func__, rows, cols, elemSize, A, lda, B, ldb, direction);                \
  }                                                                                               \
  cublasStatus_t cublas##verb##MatrixAsync(int rows, int cols, int elemSize, const void* A,       \
                                           int lda, void* B, int ldb, cudaStream_t stream) {      \
    return copy_matrix(__func__, rows, cols, elemSize, A, lda, B, ldb, direction,                 \
                       {stream_of(stream), true});                                                \
  }
WARPBOOK_COPIES(Set, Direction::kHostToDevice)
WARPBOOK_COPIES(Get, Direction::kDeviceToHost)
#undef WARPBOOK_COPIES

}  // extern "C"

}  // namespace warpbook::sim::runtime
