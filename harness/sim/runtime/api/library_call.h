// What the stand-ins for cuBLAS and cuFFT share. A library has statuses of its own, and its
// failures do not show in cudaGetLastError.
#pragma once

#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {

// Ends the call with a library's status.
template <typename Status>
struct Rejected {
  Status status;
};

template <typename Status>
[[noreturn]] void reject(ApiCall& call, Status status, const char* status_name, FindingType type,
                         Facts facts) {
  facts.set(fact::kError, status_name);
  call.report(call.finding(type, std::move(facts)));
  throw Rejected<Status>{status};
}

// Runs `body(ApiCall&)`. `failed` is the status for any error of the runtime below the library.
template <typename Status, typename Body>
Status library_call(const char* name, Status failed, const Body& body) {
  const ProcessLock lock;
  const CudaError earlier_error = this_thread().last_error;
  Status status{};
  const CudaError error = instance().call(this_thread(), name, CallKind::kWork, [&](ApiCall& call) {
    try {
      body(call);
    } catch (const Rejected<Status>& rejected) {
      status = rejected.status;
    }
  });
  this_thread().last_error = earlier_error;
  return error == CudaError::kSuccess ? status : failed;
}

}  // namespace warpbook::sim::runtime
