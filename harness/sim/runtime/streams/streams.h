// Every device's streams, and CUDA's rules for which work waits for which.
#pragma once

#include "sim/runtime/devices/devices.h"
#include "sim/runtime/streams/captures.h"
#include "sim/runtime/streams/scheduler.h"

namespace warpbook::sim::runtime {

class Streams {
 public:
  Streams(Devices& devices, HandleCounter& handles, Graphs& graphs, Scheduler& scheduler);

  Handle create(ApiCall& call, bool is_blocking, int priority);
  void destroy(ApiCall& call, Handle handle);
  // Also takes kLegacyStream and kPerThreadStream.
  Stream& at(ApiCall& call, Handle handle);
  Captures& captures() { return captures_; }

  // Runs `task` in `stream`, or adds it to the graph that the stream is capturing.
  void submit(ApiCall& call, Stream& stream, const Task& task);
  // Likewise, but ordered against all work on these devices, earlier and later.
  void submit_as_barrier(ApiCall& call, Stream& stream, const Task& task,
                         std::initializer_list<int> devices);
  void submit_host_function(ApiCall& call, Handle handle, const Task& task);
  // When work that is queued in `stream` now may start.
  Timestamp next_start(ApiCall& call, const Stream& stream);
  // Makes `end` the end of the stream's latest work.
  void advance(Stream& stream, const Timestamp& end);

  void synchronize(ApiCall& call, Handle handle);
  void synchronize_device(ApiCall& call);
  void query(ApiCall& call, Handle handle);
  const Timestamp& end_of_all_work(int device) const { return orders_[device].all_work; }

  // For a stream that the program need not destroy. It may be gone already.
  void discard(Handle handle);
  void reset_device(int device);
  void report_leaks(Region& region) const { streams_.report_leaks(region); }
  void begin_region();

 private:
  struct DeviceOrder {
    Stream legacy_stream;
    Timestamp all_work;
    Timestamp blocking_work;  // What the legacy stream waits for.
    Timestamp barrier;        // What every stream waits for.
  };

  Handle add(ApiCall& call, Stream stream);
  const Timestamp& end_of_work(ApiCall& call, Handle handle);

  Devices& devices_;
  Scheduler& scheduler_;
  std::vector<DeviceOrder> orders_;
  HandleTable<Stream> streams_;
  Captures captures_;
  int last_number_ = 0;
};

}  // namespace warpbook::sim::runtime
