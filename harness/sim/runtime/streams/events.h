// Events: points in a stream that the host and other streams can wait for, and time.
#pragma once

#include "sim/runtime/streams/streams.h"

namespace warpbook::sim::runtime {

class Events {
 public:
  Events(HandleCounter& handles, Scheduler& scheduler, Streams& streams)
      : scheduler_(scheduler), streams_(streams), events_(handles, "event") {}

  Handle create(ApiCall& call, bool is_timed);
  void destroy(ApiCall& call, Handle handle) { events_.erase(call, handle); }
  void record(ApiCall& call, Handle handle, Handle stream_handle);
  void make_stream_wait(ApiCall& call, Handle stream_handle, Handle handle);
  // A node of `type`, which records the event or waits for it whenever its graph is launched.
  Task node(ApiCall& call, TaskType type, Handle handle);
  void capture_node(ApiCall& call, Handle stream_handle, TaskType type, Handle handle);
  void record_in_graph(ApiCall& call, Handle handle, const Timestamp& when);
  Timestamp latest_record(ApiCall& call, Handle handle);
  void synchronize(ApiCall& call, Handle handle);
  void query(ApiCall& call, Handle handle);
  // Nothing while either event is still to come.
  std::optional<double> seconds_between(ApiCall& call, Handle start, Handle stop);

  void reset_device(int device) { events_.erase_on_device(device); }
  void report_unfinished_timings(Region& region) const;
  void report_leaks(Region& region) const { events_.report_leaks(region); }
  void begin_region();

 private:
  struct Event : Resource {
    bool is_timed = true;
    std::optional<Timestamp> recorded;
    std::shared_ptr<Capture> capture;  // If it was last recorded during a capture.
    std::vector<Handle> capture_tail;
  };

  // Fails the call for an event in a capture, which the host may not ask about.
  const Event& uncaptured(ApiCall& call, Handle handle);
  static void wait_in_capture(ApiCall& call, Stream& stream, const Event& event);
  static const Timestamp& time_of(ApiCall& call, const Event& event);

  Scheduler& scheduler_;
  Streams& streams_;
  HandleTable<Event> events_;
  // By the stop event. Asking too early is a mistake only if the program never asks again.
  std::map<Handle, Finding> unfinished_timings_;
};

}  // namespace warpbook::sim::runtime
