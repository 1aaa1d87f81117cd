// Stream capture and graphs.
#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {
namespace {

static_assert(same_number(CaptureMode::kGlobal, cudaStreamCaptureModeGlobal) &&
              same_number(CaptureMode::kThreadLocal, cudaStreamCaptureModeThreadLocal) &&
              same_number(CaptureMode::kRelaxed, cudaStreamCaptureModeRelaxed));

cudaError_t instantiate(const char* name, cudaGraphExec_t* pGraphExec, cudaGraph_t graph) {
  return api(name, [&](ApiCall& call) {
    cudaGraphExec_t& result = call.output(pGraphExec, "pGraphExec");
    store_handle(result, instance().graphs().instantiate(call, handle_of(graph)));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&](ApiCall& call) {
    Streams& streams = instance().streams();
    streams.captures().begin(call, streams.at(call, stream_of(stream)),
                             static_cast<CaptureMode>(mode));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  return api(__func__, [&](ApiCall& call) {
    Streams& streams = instance().streams();
    Stream& first = streams.at(call, stream_of(stream));
    cudaGraph_t& result = call.output(pGraph, "pGraph") = nullptr;
    store_handle(result, instance().graphs().create(call, streams.captures().end(call, first)));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return api(__func__, [&](ApiCall& call) {
    const auto& capture = instance().streams().at(call, stream_of(stream)).capture;
    cudaStreamCaptureStatus& status = call.output(pCaptureStatus, "pCaptureStatus");
    status = !capture               ? cudaStreamCaptureStatusNone
             : capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                    : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api(__func__, [&](ApiCall& call) {
    const auto wanted = static_cast<CaptureMode>(call.output(mode, "mode"));
    *mode = static_cast<cudaStreamCaptureMode>(call.thread().capture_mode);
    call.thread().capture_mode = wanted;
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* numNodes) {
  return api(__func__, [&](ApiCall& call) {
    if (nodes != nullptr) throw Unsupported("cudaGraphGetNodes, other than to count them");
    call.output(numNodes, "numNodes") =
        instance().graphs().capture_of(call, handle_of(graph))->nodes.size();
  });
}

// Programs often make an empty graph first, and then capture into the same variable.
cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned flags) {
  return api(__func__, [&](ApiCall& call) {
    call.require_argument(flags == 0, "flags");
    cudaGraph_t& result = call.output(pGraph, "pGraph");
    store_handle(result, instance().graphs().create(call, std::make_shared<Capture>()));
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
  return api(__func__, [&](ApiCall& call) {
    Graphs& graphs = instance().graphs();
    const auto& capture = graphs.capture_of(call, handle_of(originalGraph));
    cudaGraph_t& result = call.output(pGraphClone, "pGraphClone");
    store_handle(result, graphs.create(call, capture));
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return instantiate(__func__, pGraphExec, graph);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  return instantiate(__func__, pGraphExec, graph);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
  return api(__func__, [&](ApiCall& call) {
    call.output(resultInfo, "resultInfo") = {};
    if (instance().graphs().update(call, handle_of(hGraphExec), handle_of(hGraph))) return;
    resultInfo->result = cudaGraphExecUpdateErrorTopologyChanged;
    call.fail(CudaError::kGraphExecUpdateFailure, FindingType::kInvalidApiHandledError);
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return api(__func__, [&](ApiCall& call) {
    instance().graphs().upload(call, handle_of(graphExec), stream_of(stream));
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return api(__func__, [&](ApiCall& call) {
    instance().graphs().launch(call, handle_of(graphExec), stream_of(stream));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api(__func__, [&](ApiCall& call) { instance().graphs().destroy(call, handle_of(graph)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return api(__func__, [&](ApiCall& call) {
    instance().graphs().destroy_executable(call, handle_of(graphExec));
  });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
