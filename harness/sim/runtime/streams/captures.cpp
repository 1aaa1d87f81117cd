#include "sim/runtime/streams/captures.h"

namespace warpbook::sim::runtime {
namespace {

// Whether the stream that began the capture has waited for every node.
bool is_joined(const Capture& capture) {
  std::set<std::size_t> reached = capture.streams.front()->capture_tail;
  for (std::size_t node = capture.nodes.size(); node-- > 0;) {
    if (!reached.contains(node)) return false;
    const auto& earlier = capture.nodes[node].dependencies;
    reached.insert(earlier.begin(), earlier.end());
  }
  return true;
}

[[noreturn]] void forbid(ApiCall& call, Capture& capture) {
  capture.invalidate(call, CudaError::kStreamCaptureUnsupported,
                     FindingType::kInvalidApiDuringCapture);
}

}  // namespace

void Captures::begin(ApiCall& call, Stream& stream, CaptureMode mode) {
  if (stream.is_legacy()) {
    call.fail(CudaError::kStreamCaptureUnsupported,
              FindingType::kInvalidApiDefaultStreamDuringCapture);
  }
  if (stream.capture) call.fail(CudaError::kIllegalState, FindingType::kInvalidApiDuringCapture);
  stream.capture = captures_.emplace_back(std::make_shared<Capture>());
  stream.capture_tail.clear();
  stream.capture->streams = {&stream};
  stream.capture->mode = mode;
  stream.capture->host_thread = call.thread().number;
  call.spend(model::HostCall::kOther);
}

std::shared_ptr<const Capture> Captures::end(ApiCall& call, Stream& stream) {
  if (!stream.capture) call.fail(CudaError::kIllegalState, FindingType::kInvalidApiNotCapturing);
  if (stream.capture->streams.front() != &stream) {
    stream.capture->invalidate(call, CudaError::kStreamCaptureUnmatched,
                               FindingType::kInvalidApiNotCapturing);
  }
  std::shared_ptr<const Capture> capture = close(stream);
  if (capture->invalidated) throw CallFailed{CudaError::kStreamCaptureInvalidated};
  if (!is_joined(*capture))
    call.fail(CudaError::kStreamCaptureUnjoined, FindingType::kInvalidApiCaptureUnjoined);
  call.spend(model::HostCall::kOther);
  return capture;
}

std::shared_ptr<Capture> Captures::close(const Stream& first) {
  std::shared_ptr<Capture> capture = first.capture;
  for (Stream* member : capture->streams) {
    if (member != nullptr) member->capture.reset();
  }
  capture->ended = true;
  std::erase(captures_, capture);
  return capture;
}

void Captures::remove(Stream& stream) {
  if (!stream.capture) return;
  std::vector<Stream*>& members = stream.capture->streams;
  if (members.front() == &stream) {
    close(stream);
  } else {
    *std::find(members.begin(), members.end(), &stream) = nullptr;
  }
}

void Captures::abandon_all() {
  while (!captures_.empty()) close(*captures_.back()->streams.front());
}

void Captures::require_not_capturing(ApiCall& call, const Stream& stream) {
  if (stream.capture) forbid(call, *stream.capture);
  if (!stream.is_legacy()) return;
  for (const auto& capture : captures_) {
    for (const Stream* member : capture->streams) {
      if (member != nullptr && member->device == stream.device && member->is_blocking) {
        capture->invalidate(call, CudaError::kStreamCaptureImplicit,
                            FindingType::kInvalidApiDefaultStreamDuringCapture);
      }
    }
  }
}

void Captures::require_device_not_capturing(ApiCall& call) {
  for (const auto& capture : captures_) {
    if (capture->streams.front()->device == call.device()) forbid(call, *capture);
  }
}

void Captures::require_unsafe_calls_allowed(ApiCall& call) {
  const HostThread& thread = call.thread();
  if (thread.capture_mode == CaptureMode::kRelaxed) return;
  for (const auto& capture : captures_) {
    const bool forbids =
        capture->host_thread == thread.number
            ? capture->mode != CaptureMode::kRelaxed
            : capture->mode == CaptureMode::kGlobal && thread.capture_mode == CaptureMode::kGlobal;
    if (forbids) forbid(call, *capture);
  }
}

}  // namespace warpbook::sim::runtime
