// Capturing streams into graphs.
#include "sim/runtime/api/graphs.h"

namespace warpbook::sim::runtime {
namespace {

static_assert(same_number(CaptureMode::kGlobal, cudaStreamCaptureModeGlobal) &&
              same_number(CaptureMode::kThreadLocal, cudaStreamCaptureModeThreadLocal) &&
              same_number(CaptureMode::kRelaxed, cudaStreamCaptureModeRelaxed));

Stream& begin_capture(ApiCall& call, cudaStream_t stream, cudaStreamCaptureMode mode,
                      std::optional<Handle> graph) {
  call.require_argument(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed, "mode");
  Stream& first = instance().streams().at(call, stream_of(stream));
  instance().streams().captures().begin(call, first, static_cast<CaptureMode>(mode), graph);
  return first;
}

cudaStreamCaptureStatus capture_status(ApiCall& call, const Stream& stream) {
  if (stream.is_legacy() && instance().streams().captures().blocking(stream) != nullptr) {
    call.fail(CudaError::kStreamCaptureImplicit, FindingType::kInvalidApiHandledError);
  }
  if (!stream.capture) return cudaStreamCaptureStatusNone;
  return stream.capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                     : cudaStreamCaptureStatusActive;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&](ApiCall& call) { begin_capture(call, stream, mode, std::nullopt); });
}

#if CUDART_VERSION >= 12030
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* /*dependencyData*/,
                                          std::size_t numDependencies, cudaStreamCaptureMode mode) {
  return api(__func__, [&](ApiCall& call) {
    const std::vector<Handle> tail = nodes_of(call, dependencies, numDependencies);
    begin_capture(call, stream, mode, handle_of(graph)).add_to_capture_tail(tail);
  });
}
#endif

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  return api(__func__, [&](ApiCall& call) {
    Streams& streams = instance().streams();
    Stream& first = streams.at(call, stream_of(stream));
    // A program that gave the graph has no need to be told it.
    cudaGraph_t unwanted = nullptr;
    const bool is_known = pGraph == nullptr && first.capture && !first.capture->owns_graph;
    cudaGraph_t& result = call.output(is_known ? &unwanted : pGraph, "pGraph") = nullptr;
    store_handle(result, streams.captures().end(call, first));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return api(__func__, [&](ApiCall& call) {
    call.output(pCaptureStatus, "pCaptureStatus") =
        capture_status(call, instance().streams().at(call, stream_of(stream)));
  });
}

// CUDA 12's headers rename this function with a macro, so __func__ would be the wrong name.
cudaError_t cudaStreamGetCaptureInfo(
    cudaStream_t stream, cudaStreamCaptureStatus* captureStatus_out, unsigned long long* id_out,
    cudaGraph_t* graph_out, const cudaGraphNode_t** dependencies_out,
    WARPBOOK_SINCE_CUDA_13(const cudaGraphEdgeData** edgeData_out, )
        std::size_t* numDependencies_out) {
  return api("cudaStreamGetCaptureInfo", [&](ApiCall& call) {
    const Stream& found = instance().streams().at(call, stream_of(stream));
    call.output(captureStatus_out, "captureStatus_out") = capture_status(call, found);
    if (!found.capture) return;
    if (id_out != nullptr) *id_out = found.capture->graph;
    if (graph_out != nullptr) store_handle(*graph_out, found.capture->graph);
    static_assert(sizeof(Handle) == sizeof(void*));
    if (dependencies_out != nullptr) {
      *dependencies_out = reinterpret_cast<const cudaGraphNode_t*>(found.capture_tail.data());
    }
    WARPBOOK_SINCE_CUDA_13(if (edgeData_out != nullptr)* edgeData_out = nullptr;)
    if (numDependencies_out != nullptr) *numDependencies_out = found.capture_tail.size();
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                WARPBOOK_SINCE_CUDA_13(const cudaGraphEdgeData*, )
                                                    std::size_t numDependencies,
                                                unsigned flags) {
  return api(__func__, [&](ApiCall& call) {
    call.require_argument(flags <= cudaStreamSetCaptureDependencies, "flags");
    Stream& found = instance().streams().at(call, stream_of(stream));
    if (!found.capture) call.fail(CudaError::kIllegalState, FindingType::kInvalidApiNotCapturing);
    const std::vector<Handle> tail = nodes_of(call, dependencies, numDependencies);
    if (flags == cudaStreamSetCaptureDependencies) found.capture_tail.clear();
    found.add_to_capture_tail(tail);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api(__func__, [&](ApiCall& call) {
    const auto wanted = static_cast<CaptureMode>(call.output(mode, "mode"));
    *mode = static_cast<cudaStreamCaptureMode>(call.thread().capture_mode);
    call.thread().capture_mode = wanted;
  });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
