// What the stand-ins for cuBLAS share.
#pragma once

#include "sim/libraries/include/cublas_v2.h"
#include "sim/runtime/api/library_call.h"

namespace warpbook::sim::runtime {

[[noreturn]] inline void reject(ApiCall& call, cublasStatus_t status, FindingType type,
                                Facts facts = {}) {
  reject(call, status, cublasGetStatusName(status), type, std::move(facts));
}

inline void require_value(ApiCall& call, bool is_valid, const char* argument) {
  if (is_valid) return;
  reject(call, CUBLAS_STATUS_INVALID_VALUE, FindingType::kInvalidApiBadArgument,
         {{fact::kArgument, argument}});
}

// Runs `body(ApiCall&, BlasHandle&)`.
template <typename Body>
cublasStatus_t with_handle(const char* name, cublasHandle_t handle, const Body& body) {
  return library_call(name, CUBLAS_STATUS_EXECUTION_FAILED, [&](ApiCall& call) {
    BlasHandle* const found = instance().libraries().blas_handles().find(handle_of(handle));
    if (found == nullptr) {
      reject(call, CUBLAS_STATUS_NOT_INITIALIZED, FindingType::kInvalidApiBadHandle,
             {{fact::kHandle, "cuBLAS"}});
    }
    body(call, *found);
  });
}

}  // namespace warpbook::sim::runtime
