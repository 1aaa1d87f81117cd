#include "sim/runtime/streams/streams.h"

#include <algorithm>

namespace warpbook::sim::runtime {

Streams::Streams(Devices& devices, HandleCounter& handles, Graphs& graphs, Scheduler& scheduler)
    : devices_(devices),
      scheduler_(scheduler),
      orders_(devices.count()),
      streams_(handles, "stream"),
      captures_(graphs) {
  for (int device = 0; device < devices.count(); ++device) {
    orders_[device].legacy_stream.device = device;
    orders_[device].legacy_stream.actor = scheduler.actors().acquire({});
  }
}

Handle Streams::add(ApiCall& call, Stream stream) {
  stream.number = ++last_number_;
  stream.actor = scheduler_.actors().acquire(call.now());
  stream.tail.order_after(call.now());
  return streams_.add(call, std::move(stream));
}

Handle Streams::create(ApiCall& call, bool is_blocking, int priority) {
  Stream stream;
  stream.is_blocking = is_blocking;
  stream.priority = std::clamp(priority, devices_.current(call).spec.greatest_stream_priority, 0);
  call.spend(model::HostCall::kCreateStream);
  return add(call, std::move(stream));
}

void Streams::destroy(ApiCall& call, Handle handle) {
  streams_.at(call, handle);
  discard(handle);
  call.spend(model::HostCall::kOther);
}

void Streams::discard(Handle handle) {
  Stream* const stream = streams_.find(handle);
  if (stream == nullptr) return;
  captures_.remove(*stream);
  scheduler_.actors().release(stream->actor);
  streams_.erase(handle);
}

Stream& Streams::at(ApiCall& call, Handle handle) {
  if (handle == kLegacyStream) return orders_[call.device()].legacy_stream;
  if (handle != kPerThreadStream) return streams_.at(call, handle);
  Handle& own = call.thread().default_streams[call.device()];
  if (streams_.find(own) == nullptr) {
    own = add(call, {});
    streams_.at(call, own).created_at.clear();
  }
  return streams_.at(call, own);
}

Timestamp Streams::next_start(ApiCall& call, const Stream& stream) {
  captures_.require_not_capturing(call, stream);
  const DeviceOrder& order = orders_[stream.device];
  Timestamp start = stream.tail;
  start.wait_for(call.now());
  start.wait_for(order.barrier);
  if (stream.is_blocking) {
    start.wait_for(stream.is_legacy() ? order.blocking_work : order.legacy_stream.tail);
  }
  return start;
}

void Streams::advance(Stream& stream, const Timestamp& end) {
  DeviceOrder& order = orders_[stream.device];
  stream.tail.wait_for(end);
  order.all_work.wait_for(end);
  if (stream.is_blocking) order.blocking_work.wait_for(end);
}

void Streams::submit(ApiCall& call, Stream& stream, const Task& task) {
  if (stream.capture) return captures_.add(call, stream, task);
  const Timestamp start = next_start(call, stream);
  const Placement place{call, stream.device, stream.number, start};
  advance(stream, scheduler_.run(task, place, stream.actor, /*in_graph=*/false));
}

void Streams::submit_as_barrier(ApiCall& call, Stream& stream, const Task& task,
                                std::initializer_list<int> devices) {
  for (const int device : devices) stream.tail.wait_for(orders_[device].all_work);
  submit(call, stream, task);
  for (const int device : devices) {
    orders_[device].barrier.wait_for(stream.tail);
    orders_[device].all_work.wait_for(stream.tail);
  }
}

void Streams::submit_host_function(ApiCall& call, Handle handle, const Task& task) {
  Stream& stream = at(call, handle);
  if (!stream.capture) call.spend(model::HostCall::kLaunch);
  submit(call, stream, task);
}

// Waiting for the legacy stream waits for the blocking streams too, but not the other way round.
const Timestamp& Streams::end_of_work(ApiCall& call, Handle handle) {
  const Stream& stream = at(call, handle);
  captures_.require_not_capturing(call, stream);
  captures_.require_unsafe_calls_allowed(call);
  return stream.is_legacy() ? orders_[stream.device].blocking_work : stream.tail;
}

void Streams::synchronize(ApiCall& call, Handle handle) {
  scheduler_.wait(call, end_of_work(call, handle));
  call.spend(model::HostCall::kSynchronize);
}

void Streams::synchronize_device(ApiCall& call) {
  captures_.require_device_not_capturing(call);
  scheduler_.wait(call, end_of_all_work(call.device()));
  call.spend(model::HostCall::kSynchronize);
}

void Streams::query(ApiCall& call, Handle handle) {
  scheduler_.poll(call, end_of_work(call, handle));
}

void Streams::reset_device(int device) {
  for (const Handle handle : streams_.on_device(device)) discard(handle);
  DeviceOrder& order = orders_[device];
  order.all_work = order.blocking_work = order.barrier = {};
}

void Streams::begin_region() {
  captures_.abandon_all();
  for (DeviceOrder& order : orders_) {
    order.legacy_stream.tail.seconds = order.all_work.seconds = 0;
    order.blocking_work.seconds = order.barrier.seconds = 0;
  }
  last_number_ = 0;
  for (auto& [handle, stream] : streams_) {
    stream.tail.seconds = 0;
    stream.number = ++last_number_;
  }
}

}  // namespace warpbook::sim::runtime
