// A stream, and the capture that it may be part of.
#pragma once

#include "sim/runtime/calls/handles.h"
#include "sim/runtime/streams/task.h"

namespace warpbook::sim::runtime {

// As in CUDA, these two name a default stream of the current device.
inline constexpr Handle kLegacyStream = 1;
inline constexpr Handle kPerThreadStream = 2;

struct Capture;

struct Stream : Resource {
  int number = 0;           // For reports; the legacy default stream is 0.
  bool is_blocking = true;  // It synchronises with the legacy default stream.
  int priority = 0;
  std::uint32_t actor = 0;
  Timestamp tail;  // The end of its latest work.
  std::shared_ptr<Capture> capture;
  std::set<std::size_t> capture_tail;  // The nodes that its next node will depend on.

  bool is_legacy() const { return number == 0; }
  // Kernels and events go only into streams of their own device.
  void require_device(ApiCall& call, int wanted) const {
    if (device == wanted) return;
    call.fail(CudaError::kInvalidResourceHandle, FindingType::kInvalidApiWrongDevice,
              {{fact::kHandle, "stream"}, {fact::kDevice, device}, {fact::kCurrentDevice, wanted}});
  }
};

struct GraphNode {
  Task task;
  std::set<std::size_t> dependencies;  // Indices of earlier nodes.
  std::size_t branch = 0;              // Which of the capture's streams it came from.
};

struct Capture {
  std::vector<GraphNode> nodes;
  std::vector<Stream*> streams;  // The first began the capture. Null for one that was destroyed.
  CaptureMode mode = CaptureMode::kGlobal;
  int host_thread = 0;
  bool invalidated = false;
  bool ended = false;

  // For a call that CUDA forbids here: it fails, and so will the capture.
  [[noreturn]] void invalidate(ApiCall& call, CudaError error, FindingType type) {
    invalidated = true;
    call.fail(error, type);
  }
};

}  // namespace warpbook::sim::runtime
