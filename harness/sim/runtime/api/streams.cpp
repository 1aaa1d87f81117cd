// Streams, host functions and events.
#include "sim/runtime/api/graphs.h"

namespace warpbook::sim::runtime {
namespace {

cudaError_t create_stream(const char* name, cudaStream_t* pStream, unsigned flags, int priority) {
  return api(name, [&](ApiCall& call) {
    call.require_argument(flags <= cudaStreamNonBlocking, "flags");
    cudaStream_t& result = call.output(pStream, "pStream");
    store_handle(result,
                 instance().streams().create(call, flags != cudaStreamNonBlocking, priority));
  });
}

const Stream& find_stream(ApiCall& call, cudaStream_t stream) {
  return instance().streams().at(call, stream_of(stream));
}

cudaError_t create_event(const char* name, cudaEvent_t* event, unsigned flags) {
  return api(name, [&](ApiCall& call) {
    call.require_argument(flags < 2 * cudaEventInterprocess, "flags");
    if ((flags & (cudaEventInterprocess | cudaEventDisableTiming)) == cudaEventInterprocess) {
      call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiInterprocessTiming);
    }
    cudaEvent_t& result = call.output(event, "event");
    store_handle(result, instance().events().create(call, (flags & cudaEventDisableTiming) == 0));
  });
}

cudaError_t record_event(const char* name, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api(name, [&](ApiCall& call) {
    call.require_argument(flags <= cudaEventRecordExternal, "flags");
    Events& events = instance().events();
    if (flags == cudaEventRecordExternal) {
      return events.capture_node(call, stream_of(stream), TaskType::kRecordEvent, handle_of(event));
    }
    events.record(call, handle_of(event), stream_of(stream));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
  return create_stream(__func__, pStream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  return create_stream(__func__, pStream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
  return create_stream(__func__, pStream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__,
             [&](ApiCall& call) { instance().streams().destroy(call, handle_of(stream)); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
  return api(__func__, [&](ApiCall& call) {
    call.output(flags, "flags") =
        find_stream(call, hStream).is_blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int* priority) {
  return api(__func__, [&](ApiCall& call) {
    call.output(priority, "priority") = find_stream(call, hStream).priority;
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t hStream, int* device) {
  return api(__func__, [&](ApiCall& call) {
    call.output(device, "device") = find_stream(call, hStream).device;
  });
}

// These are hints about caching and waiting, which change no result.
cudaError_t cudaStreamSetAttribute(cudaStream_t hStream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue* value) {
  return api(__func__, [&](ApiCall& call) {
    find_stream(call, hStream);
    const cudaStreamAttrValue& given = call.output(value, "value");
    if (attr == cudaStreamAttributeAccessPolicyWindow) {
      const float ratio = given.accessPolicyWindow.hitRatio;
      return call.require_argument(ratio >= 0 && ratio <= 1, "hitRatio");
    }
    call.require_argument(
        attr == cudaStreamAttributeSynchronizationPolicy || attr == cudaStreamAttributePriority ||
            attr == cudaStreamAttributeMemSyncDomain || attr == cudaStreamAttributeMemSyncDomainMap,
        "attr");
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__,
             [&](ApiCall& call) { instance().streams().synchronize(call, stream_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api(__func__, [&](ApiCall& call) { instance().streams().query(call, stream_of(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api(__func__, [&](ApiCall& call) {
    call.require_argument(flags <= cudaEventWaitExternal, "flags");
    Events& events = instance().events();
    if (flags == cudaEventWaitExternal) {
      return events.capture_node(call, stream_of(stream), TaskType::kWaitEvent, handle_of(event));
    }
    events.make_stream_wait(call, stream_of(stream), handle_of(event));
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
  return api(__func__, [&](ApiCall& call) {
    instance().streams().submit_host_function(call, stream_of(stream),
                                              host_task(call, cudaHostNodeParams{fn, userData}));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned flags) {
  return api(__func__, [&](ApiCall& call) {
    call.require_argument(callback != nullptr, "callback");
    call.require_argument(flags == 0, "flags");
    instance().streams().captures().require_not_capturing(call, find_stream(call, stream));
    instance().streams().submit_host_function(
        call, stream_of(stream), host_task(call, [=] { callback(stream, cudaSuccess, userData); }));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return create_event(__func__, event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, [&](ApiCall& call) { instance().events().destroy(call, handle_of(event)); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_event(__func__, event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record_event(__func__, event, stream, flags);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(__func__,
             [&](ApiCall& call) { instance().events().synchronize(call, handle_of(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api(__func__, [&](ApiCall& call) { instance().events().query(call, handle_of(event)); });
}

// CUDA 12.8's headers rename this function with a macro, so __func__ would be the wrong name.
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return api("cudaEventElapsedTime", [&](ApiCall& call) {
    float& result = call.output(ms, "ms");
    const auto seconds =
        instance().events().seconds_between(call, handle_of(start), handle_of(end));
    if (seconds) result = static_cast<float>(1e3 * *seconds);
  });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
