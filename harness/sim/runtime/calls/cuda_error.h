// The error codes that the runtime gives, with CUDA's numbers. api/errors.cpp checks each number.
#pragma once

#define WARPBOOK_CUDA_ERRORS(X)       \
  X(InvalidValue, 1)                  \
  X(MemoryAllocation, 2)              \
  X(InvalidConfiguration, 9)          \
  X(InvalidPitchValue, 12)            \
  X(InvalidSymbol, 13)                \
  X(InvalidChannelDescriptor, 20)     \
  X(InvalidMemcpyDirection, 21)       \
  X(InvalidFilterSetting, 26)         \
  X(InvalidNormSetting, 27)           \
  X(MissingConfiguration, 52)         \
  X(InvalidDeviceFunction, 98)        \
  X(InvalidDevice, 101)               \
  X(UnsupportedLimit, 215)            \
  X(PeerAccessUnsupported, 217)       \
  X(InvalidResourceHandle, 400)       \
  X(IllegalState, 401)                \
  X(NotReady, 600)                    \
  X(IllegalAddress, 700)              \
  X(LaunchOutOfResources, 701)        \
  X(PeerAccessAlreadyEnabled, 704)    \
  X(PeerAccessNotEnabled, 705)        \
  X(HostMemoryAlreadyRegistered, 712) \
  X(HostMemoryNotRegistered, 713)     \
  X(CooperativeLaunchTooLarge, 720)   \
  X(NotPermitted, 800)                \
  X(NotSupported, 801)                \
  X(StreamCaptureUnsupported, 900)    \
  X(StreamCaptureInvalidated, 901)    \
  X(StreamCaptureMerge, 902)          \
  X(StreamCaptureUnmatched, 903)      \
  X(StreamCaptureUnjoined, 904)       \
  X(StreamCaptureIsolation, 905)      \
  X(StreamCaptureImplicit, 906)       \
  X(CapturedEvent, 907)               \
  X(StreamCaptureWrongThread, 908)    \
  X(GraphExecUpdateFailure, 910)      \
  X(InvalidClusterSize, 912)          \
  X(Unknown, 999)

namespace warpbook::sim::runtime {

// A kernel's fault, or the `fail` option, may give a number that is not listed.
enum class CudaError : int {
  kSuccess = 0,
#define WARPBOOK_ENUMERATOR(name, number) k##name = (number),
  WARPBOOK_CUDA_ERRORS(WARPBOOK_ENUMERATOR)
#undef WARPBOOK_ENUMERATOR
};

}  // namespace warpbook::sim::runtime
