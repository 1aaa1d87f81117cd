// The last error, and the names and texts of errors.
#include <span>

#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {
namespace {

#define WARPBOOK_CHECK_NUMBER(name, number) static_assert(cudaError##name == (number));
WARPBOOK_CUDA_ERRORS(WARPBOOK_CHECK_NUMBER)
#undef WARPBOOK_CHECK_NUMBER

struct ErrorText {
  cudaError_t error;
  const char* text;
};

constexpr ErrorText kErrorNames[] = {
#include "error_names.inc"
};

// Programs print and compare these, so they are what CUDA returns. Rarer errors give their name.
constexpr ErrorText kErrorStrings[] = {
    {cudaSuccess, "no error"},
    {cudaErrorInvalidValue, "invalid argument"},
    {cudaErrorMemoryAllocation, "out of memory"},
    {cudaErrorInitializationError, "initialization error"},
    {cudaErrorInvalidConfiguration, "invalid configuration argument"},
    {cudaErrorInvalidPitchValue, "invalid pitch argument"},
    {cudaErrorInvalidSymbol, "invalid device symbol"},
    {cudaErrorInvalidDevicePointer, "invalid device pointer"},
    {cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"},
    {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
    {cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type"},
    {cudaErrorInvalidNormSetting, "read as normalized float not supported for data type"},
    {cudaErrorUnsupportedLimit, "limit is not supported on this architecture"},
    {cudaErrorPeerAccessUnsupported, "peer access is not supported between these two devices"},
    {cudaErrorMissingConfiguration, "__global__ function call is not configured"},
    {cudaErrorInvalidDeviceFunction, "invalid device function"},
    {cudaErrorNoDevice, "no CUDA-capable device is detected"},
    {cudaErrorInvalidDevice, "invalid device ordinal"},
    {cudaErrorInvalidResourceHandle, "invalid resource handle"},
    {cudaErrorIllegalState, "the operation cannot be performed in the present state"},
    {cudaErrorNotReady, "device not ready"},
    {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
    {cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
    {cudaErrorLaunchTimeout, "the launch timed out and was terminated"},
    {cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"},
    {cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"},
    {cudaErrorAssert, "device-side assert triggered"},
    {cudaErrorHostMemoryAlreadyRegistered,
     "part or all of the requested memory range is already mapped"},
    {cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"},
    {cudaErrorHardwareStackError, "hardware stack error"},
    {cudaErrorIllegalInstruction, "an illegal instruction was encountered"},
    {cudaErrorMisalignedAddress, "misaligned address"},
    {cudaErrorInvalidAddressSpace, "operation not supported on global/shared address space"},
    {cudaErrorInvalidPc, "invalid program counter"},
    {cudaErrorLaunchFailure, "unspecified launch failure"},
    {cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
    {cudaErrorNotPermitted, "operation not permitted"},
    {cudaErrorNotSupported, "operation not supported"},
    {cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"},
    {cudaErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"},
    {cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"},
    {cudaErrorStreamCaptureImplicit,
     "operation would make the legacy stream depend on a capturing blocking stream"},
    {cudaErrorUnknown, "unknown error"}};

const char* text_of(std::span<const ErrorText> table, cudaError_t error, const char* otherwise) {
  for (const ErrorText& entry : table) {
    if (entry.error == error) return entry.text;
  }
  return otherwise;
}

cudaError_t last_error(const char* name, bool clear) {
  const ProcessLock lock;
  return static_cast<cudaError_t>(instance().last_error(this_thread(), name, clear));
}

}  // namespace

// Called by the generated stand-in for each function that is not implemented: see
// FromHeaders.cmake.
int refuse_call(const char* name) {
  return query(name, [&](ApiCall&) { throw Unsupported(name); });
}

extern "C" {

cudaError_t cudaGetLastError() { return last_error(__func__, true); }
cudaError_t cudaPeekAtLastError() { return last_error(__func__, false); }

const char* cudaGetErrorName(cudaError_t error) {
  return text_of(kErrorNames, error, "unrecognized error code");
}

const char* cudaGetErrorString(cudaError_t error) {
  return text_of(kErrorStrings, error, cudaGetErrorName(error));
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
