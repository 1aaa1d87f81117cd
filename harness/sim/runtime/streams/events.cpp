#include "sim/runtime/streams/events.h"

namespace warpbook::sim::runtime {

Handle Events::create(ApiCall& call, bool is_timed) {
  Event event;
  event.is_timed = is_timed;
  call.spend(model::HostCall::kEvent);
  return events_.add(call, std::move(event));
}

void Events::record(ApiCall& call, Handle handle, Handle stream_handle) {
  Event& event = events_.at(call, handle);
  Stream& stream = streams_.at(call, stream_handle);
  stream.require_device(call, event.device);
  call.spend(model::HostCall::kEvent);
  event.capture = stream.capture;
  event.capture_tail = stream.capture_tail;
  if (stream.capture) return;
  event.recorded = streams_.next_start(call, stream);
  event.recorded->order_after(scheduler_.actors().tick(stream.actor));
  streams_.advance(stream, *event.recorded);
}

void Events::make_stream_wait(ApiCall& call, Handle stream_handle, Handle handle) {
  Stream& stream = streams_.at(call, stream_handle);
  const Event& event = events_.at(call, handle);
  call.spend(model::HostCall::kEvent);
  if (!event.capture && !event.recorded) return;
  if (event.capture || stream.capture) return wait_in_capture(call, stream, event);
  Timestamp start = streams_.next_start(call, stream);
  start.wait_for(*event.recorded);
  streams_.advance(stream, start);
}

// Waiting for a captured event draws a stream into the capture.
void Events::wait_in_capture(ApiCall& call, Stream& stream, const Event& event) {
  if (!event.capture) {
    stream.capture->invalidate(call, CudaError::kStreamCaptureIsolation,
                               FindingType::kInvalidApiCaptureCrossed);
  }
  Capture& capture = *event.capture;
  if (capture.ended) call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiCaptureCrossed);
  if (stream.is_legacy()) {
    capture.invalidate(call, CudaError::kStreamCaptureImplicit,
                       FindingType::kInvalidApiDefaultStreamDuringCapture);
  }
  if (!stream.capture) {
    stream.capture = event.capture;
    stream.capture_tail.clear();
    capture.streams.push_back(&stream);
  } else if (stream.capture != event.capture) {
    stream.capture->invalidate(call, CudaError::kStreamCaptureMerge,
                               FindingType::kInvalidApiCaptureCrossed);
  }
  stream.add_to_capture_tail(event.capture_tail);
}

Task Events::node(ApiCall& call, TaskType type, Handle handle) {
  events_.at(call, handle);
  return {.type = type, .object = handle};
}

void Events::capture_node(ApiCall& call, Handle stream_handle, TaskType type, Handle handle) {
  Stream& stream = streams_.at(call, stream_handle);
  if (!stream.capture) call.fail(CudaError::kIllegalState, FindingType::kInvalidApiNotCapturing);
  streams_.submit(call, stream, node(call, type, handle));
}

void Events::record_in_graph(ApiCall& call, Handle handle, const Timestamp& when) {
  Event& event = events_.at(call, handle);
  event.capture.reset();
  event.recorded = when;
}

Timestamp Events::latest_record(ApiCall& call, Handle handle) {
  return events_.at(call, handle).recorded.value_or(Timestamp{});
}

const Events::Event& Events::uncaptured(ApiCall& call, Handle handle) {
  const Event& event = events_.at(call, handle);
  if (!event.capture) return event;
  if (event.capture->ended) {
    call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiCaptureCrossed);
  }
  event.capture->invalidate(call, CudaError::kCapturedEvent, FindingType::kInvalidApiDuringCapture);
}

void Events::synchronize(ApiCall& call, Handle handle) {
  const Event& event = uncaptured(call, handle);
  streams_.captures().require_unsafe_calls_allowed(call);
  scheduler_.wait(call, event.recorded.value_or(Timestamp{}));
  call.spend(model::HostCall::kSynchronize);
}

void Events::query(ApiCall& call, Handle handle) {
  const Event& event = uncaptured(call, handle);
  streams_.captures().require_unsafe_calls_allowed(call);
  if (event.recorded) scheduler_.poll(call, *event.recorded);
}

const Timestamp& Events::time_of(ApiCall& call, const Event& event) {
  if (!event.recorded)
    call.fail(CudaError::kInvalidResourceHandle, FindingType::kInvalidApiEventNotRecorded);
  if (!event.is_timed)
    call.fail(CudaError::kInvalidResourceHandle, FindingType::kInvalidApiEventWithoutTiming);
  return *event.recorded;
}

std::optional<double> Events::seconds_between(ApiCall& call, Handle start, Handle stop) {
  const Event& first = uncaptured(call, start);
  const Event& last = uncaptured(call, stop);
  const Timestamp& from = time_of(call, first);
  const Timestamp& to = time_of(call, last);
  if (first.device != last.device) {
    call.fail(CudaError::kInvalidResourceHandle, FindingType::kInvalidApiWrongDevice,
              {{fact::kHandle, "event"},
               {fact::kDevice, last.device},
               {fact::kCurrentDevice, first.device}});
  }
  if (scheduler_.poll(call, from) && scheduler_.poll(call, to)) {
    unfinished_timings_.erase(stop);
    return to.seconds - from.seconds;
  }
  unfinished_timings_.insert_or_assign(stop, call.finding(FindingType::kInvalidApiEventNotReady,
                                                          {{fact::kError, "cudaErrorNotReady"}}));
  return std::nullopt;
}

void Events::report_unfinished_timings(Region& region) const {
  for (const auto& [stop, finding] : unfinished_timings_) region.add(finding);
}

void Events::begin_region() {
  unfinished_timings_.clear();
  for (auto& [handle, event] : events_) {
    if (event.recorded) event.recorded->seconds = 0;
  }
}

}  // namespace warpbook::sim::runtime
