// A stream, and the capture that it may be part of.
#pragma once

#include <algorithm>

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
  std::vector<Handle> capture_tail;  // The nodes that its next node will depend on.

  bool is_legacy() const { return number == 0; }
  void add_to_capture_tail(const std::vector<Handle>& nodes) {
    for (const Handle node : nodes) {
      if (std::ranges::count(capture_tail, node) == 0) capture_tail.push_back(node);
    }
  }
  // Kernels and events go only into streams of their own device.
  void require_device(ApiCall& call, int wanted) const {
    if (device == wanted) return;
    call.fail(CudaError::kInvalidResourceHandle, FindingType::kInvalidApiWrongDevice,
              {{fact::kHandle, "stream"}, {fact::kDevice, device}, {fact::kCurrentDevice, wanted}});
  }
};

struct Capture {
  Handle graph = 0;
  bool owns_graph = true;        // Otherwise the program gave one to add to.
  std::vector<Stream*> streams;  // The first began the capture. Null for one that was destroyed.
  std::vector<Handle> branch_nodes;  // Those that came from any stream but the first.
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
