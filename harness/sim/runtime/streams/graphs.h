// Graphs, made by capturing streams, and the executable graphs that are made from them.
#pragma once

#include "sim/runtime/streams/streams.h"

namespace warpbook::sim::runtime {

class Graphs {
 public:
  Graphs(HandleCounter& handles, Scheduler& scheduler, Streams& streams)
      : scheduler_(scheduler),
        streams_(streams),
        graphs_(handles, "graph", CudaError::kInvalidValue),
        executables_(handles, "graph", CudaError::kInvalidValue) {}

  Handle create(ApiCall& call, std::shared_ptr<const Capture> capture);
  const std::shared_ptr<const Capture>& capture_of(ApiCall& call, Handle graph) {
    return graphs_.at(call, graph).capture;
  }
  void destroy(ApiCall& call, Handle graph) { graphs_.erase(call, graph); }

  Handle instantiate(ApiCall& call, Handle graph);
  // False, with nothing changed, if the two differ in their nodes or edges.
  bool update(ApiCall& call, Handle executable, Handle graph);
  void upload(ApiCall& call, Handle executable, Handle stream);
  void launch(ApiCall& call, Handle executable, Handle stream);
  void destroy_executable(ApiCall& call, Handle executable) {
    executables_.erase(call, executable);
  }

  void reset_device(int device);
  void report_leaks(Region& region) const;
  void begin_region();

 private:
  struct Graph : Resource {
    std::shared_ptr<const Capture> capture;
    Timestamp last_launch_end;  // Launches of one executable graph do not overlap.
  };

  Timestamp run(ApiCall& call, const Capture& capture, const Stream& stream,
                const Timestamp& start);

  Scheduler& scheduler_;
  Streams& streams_;
  HandleTable<Graph> graphs_;
  HandleTable<Graph> executables_;
};

}  // namespace warpbook::sim::runtime
