// A piece of work for a stream: a kernel, a copy, a memset or a host function.
#pragma once

#include <functional>
#include <set>

#include "sim/runtime/calls/api_call.h"

namespace warpbook::sim::runtime {

// The latest work of each actor that used some object, such as a texture.
using LatestUses = std::map<std::uint32_t, WorkIdentity>;

// Where and when a task runs.
struct Placement {
  ApiCall& call;  // The call that queued it, or that launched its graph.
  int device = 0;
  int stream = 0;
  const Timestamp& start;
};

// What a task did.
struct Outcome {
  std::optional<model::Work> work;  // Empty if it takes no time on a device.
  std::vector<Footprint> footprints;
  std::set<LatestUses*> textures;  // Of each texture that it fetched through.
  std::string source;              // A copy's buffers, by name.
  std::string destination;
  std::string output;   // From printf.
  bool fenced = false;  // See WorkIdentity.
};

// A graph keeps its tasks, and runs them at each launch.
struct Task {
  std::string name;
  HostSite site;
  std::function<Outcome(const Placement&)> run;
  std::function<void()> host_function;  // Instead of `run`.
  bool staged = false;                  // See WorkIdentity.
};

}  // namespace warpbook::sim::runtime
