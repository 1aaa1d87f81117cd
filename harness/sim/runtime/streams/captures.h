// The stream captures that are in progress, and what CUDA forbids while they are.
#pragma once

#include "sim/runtime/graphs/graphs.h"
#include "sim/runtime/streams/stream.h"

namespace warpbook::sim::runtime {

class Captures {
 public:
  explicit Captures(Graphs& graphs) : graphs_(graphs) {}

  // Into a new graph, unless one is given.
  void begin(ApiCall& call, Stream& stream, CaptureMode mode, std::optional<Handle> graph = {});
  // For a stream that is capturing.
  void add(ApiCall& call, Stream& stream, const Task& task);
  // Returns the graph.
  Handle end(ApiCall& call, Stream& stream);
  // For a stream that is being destroyed. If it began a capture, that capture is abandoned.
  void remove(Stream& stream);
  void abandon_all();

  // The capture, if any, that has a stream which this legacy stream would have to wait for.
  Capture* blocking(const Stream& legacy_stream) const;

  // Each fails the call, and invalidates the capture that is in its way.
  void require_not_capturing(ApiCall& call, const Stream& stream);
  void require_device_not_capturing(ApiCall& call);
  // For calls such as cudaMalloc, which only the relaxed mode allows.
  void require_unsafe_calls_allowed(ApiCall& call);

 private:
  std::shared_ptr<Capture> close(const Stream& first);
  void abandon(const Stream& first);

  Graphs& graphs_;
  std::vector<std::shared_ptr<Capture>> captures_;
};

}  // namespace warpbook::sim::runtime
