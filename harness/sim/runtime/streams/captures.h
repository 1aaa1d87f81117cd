// The stream captures that are in progress, and what CUDA forbids while they are.
#pragma once

#include "sim/runtime/streams/stream.h"

namespace warpbook::sim::runtime {

class Captures {
 public:
  void begin(ApiCall& call, Stream& stream, CaptureMode mode);
  std::shared_ptr<const Capture> end(ApiCall& call, Stream& stream);
  // For a stream that is being destroyed. If it began a capture, that capture is abandoned.
  void remove(Stream& stream);
  void abandon_all();

  // Each fails the call, and invalidates the capture that is in its way.
  void require_not_capturing(ApiCall& call, const Stream& stream);
  void require_device_not_capturing(ApiCall& call);
  // For calls such as cudaMalloc, which only the relaxed mode allows.
  void require_unsafe_calls_allowed(ApiCall& call);

 private:
  std::shared_ptr<Capture> close(const Stream& first);

  std::vector<std::shared_ptr<Capture>> captures_;
};

}  // namespace warpbook::sim::runtime
