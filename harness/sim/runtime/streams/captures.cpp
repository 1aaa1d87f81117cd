#include "sim/runtime/streams/captures.h"

#include <algorithm>

namespace warpbook::sim::runtime {
namespace {

// Whether the stream that began the capture has waited for the work of all the others.
bool is_joined(const Capture& capture, const Graph& graph) {
  std::set<Handle> reached;
  std::vector<Handle> unvisited = capture.streams.front()->capture_tail;
  while (!unvisited.empty()) {
    const auto node = graph.nodes.find(unvisited.back());
    unvisited.pop_back();
    if (node == graph.nodes.end() || !reached.insert(node->first).second) continue;
    const std::vector<Handle>& earlier = node->second.dependencies;
    unvisited.insert(unvisited.end(), earlier.begin(), earlier.end());
  }
  return std::ranges::all_of(capture.branch_nodes,
                             [&](Handle node) { return reached.contains(node); });
}

[[noreturn]] void forbid(ApiCall& call, Capture& capture) {
  capture.invalidate(call, CudaError::kStreamCaptureUnsupported,
                     FindingType::kInvalidApiDuringCapture);
}

}  // namespace

void Captures::begin(ApiCall& call, Stream& stream, CaptureMode mode, std::optional<Handle> graph) {
  if (stream.is_legacy()) {
    call.fail(CudaError::kStreamCaptureUnsupported, FindingType::kInvalidApiCapturingDefaultStream);
  }
  if (stream.capture) call.fail(CudaError::kIllegalState, FindingType::kInvalidApiDuringCapture);
  auto capture = std::make_shared<Capture>();
  capture->owns_graph = !graph;
  capture->graph = graph ? *graph : graphs_.create(call);
  Graph& target = graphs_.at(call, capture->graph);
  if (capture->owns_graph) target.created_at.clear();  // The program gets it only at the end.
  capture->streams = {&stream};
  capture->mode = mode;
  capture->host_thread = call.thread().number;
  stream.capture = captures_.emplace_back(std::move(capture));
  stream.capture_tail.clear();
  call.spend(model::HostCall::kOther);
}

void Captures::add(ApiCall& call, Stream& stream, const Task& task) {
  Capture& capture = *stream.capture;
  if (capture.invalidated) throw CallFailed{CudaError::kStreamCaptureInvalidated};
  stream.capture_tail = {graphs_.add_node(call, capture.graph, stream.capture_tail, task)};
  if (&stream != capture.streams.front()) capture.branch_nodes.push_back(stream.capture_tail[0]);
}

Handle Captures::end(ApiCall& call, Stream& stream) {
  if (!stream.capture) call.fail(CudaError::kIllegalState, FindingType::kInvalidApiNotCapturing);
  if (stream.capture->streams.front() != &stream) {
    stream.capture->invalidate(call, CudaError::kStreamCaptureUnmatched,
                               FindingType::kInvalidApiNotCapturing);
  }
  const std::shared_ptr<const Capture> capture = close(stream);
  try {
    if (capture->mode != CaptureMode::kRelaxed && capture->host_thread != call.thread().number) {
      call.fail(CudaError::kStreamCaptureWrongThread, FindingType::kInvalidApiCaptureWrongThread);
    }
    if (capture->invalidated) throw CallFailed{CudaError::kStreamCaptureInvalidated};
    Graph& graph = graphs_.at(call, capture->graph);
    if (!is_joined(*capture, graph)) {
      call.fail(CudaError::kStreamCaptureUnjoined, FindingType::kInvalidApiCaptureUnjoined);
    }
    if (capture->owns_graph) graph.created_at = call.site();
  } catch (const CallFailed&) {
    if (capture->owns_graph) graphs_.discard(capture->graph);
    throw;
  }
  call.spend(model::HostCall::kOther);
  return capture->graph;
}

void Captures::abandon(const Stream& first) {
  const std::shared_ptr<const Capture> capture = close(first);
  if (capture->owns_graph) graphs_.discard(capture->graph);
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
    abandon(stream);
  } else {
    *std::find(members.begin(), members.end(), &stream) = nullptr;
  }
}

void Captures::abandon_all() {
  while (!captures_.empty()) abandon(*captures_.back()->streams.front());
}

Capture* Captures::blocking(const Stream& legacy_stream) const {
  for (const auto& capture : captures_) {
    for (const Stream* member : capture->streams) {
      if (member != nullptr && member->device == legacy_stream.device && member->is_blocking) {
        return capture.get();
      }
    }
  }
  return nullptr;
}

void Captures::require_not_capturing(ApiCall& call, const Stream& stream) {
  if (stream.capture) forbid(call, *stream.capture);
  if (Capture* const capture = stream.is_legacy() ? blocking(stream) : nullptr) {
    capture->invalidate(call, CudaError::kStreamCaptureImplicit,
                        FindingType::kInvalidApiDefaultStreamDuringCapture);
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
