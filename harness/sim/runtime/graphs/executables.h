// Executable graphs: snapshots of graphs, which can be launched and, within limits, updated.
#pragma once

#include "sim/runtime/streams/events.h"

namespace warpbook::sim::runtime {

// Why an executable graph cannot be made to match another graph.
enum class UpdateObstacle { kTopology, kNodeType, kParameters, kAttributes };

class Executables {
 public:
  Executables(HandleCounter& handles, Graphs& graphs, Scheduler& scheduler, Streams& streams,
              Events& events)
      : graphs_(graphs),
        scheduler_(scheduler),
        streams_(streams),
        events_(events),
        executables_(handles, "graph", CudaError::kInvalidValue) {}

  Handle instantiate(ApiCall& call, Handle graph);
  void destroy(ApiCall& call, Handle executable) { executables_.erase(call, executable); }
  void upload(ApiCall& call, Handle executable, Handle stream);
  void launch(ApiCall& call, Handle executable, Handle stream);

  // With an obstacle, nothing changes.
  std::optional<UpdateObstacle> update(ApiCall& call, Handle executable, Handle graph);
  // Here `node` is of the graph that was instantiated.
  const Task& task(ApiCall& call, Handle executable, Handle node);
  void set_task(ApiCall& call, Handle executable, Handle node, Task task);
  bool& enabled(ApiCall& call, Handle executable, Handle node);

  void reset_device(int device) { executables_.erase_on_device(device); }
  void report_leaks(Region& region) const { executables_.report_leaks(region); }
  void begin_region();

 private:
  struct Step;
  using Plan = std::vector<Step>;  // Each step comes after those that it waits for.
  struct Step {
    Handle node = 0;
    Task task;
    std::vector<std::size_t> waits_for;
    Plan children;  // Of a child graph.
    bool enabled = true;
  };
  struct Executable : Resource {
    Plan plan;
    std::map<Handle, std::size_t> step_of_node;
    Timestamp last_launch_end;  // Launches of one executable graph do not overlap.
  };

  Plan plan_of(ApiCall& call, Handle graph);
  Step& step_of(ApiCall& call, Handle executable, Handle node);
  static std::optional<UpdateObstacle> compare(const Plan& current, const Plan& wanted);
  static void take_tasks(Plan& current, Plan wanted);
  Timestamp run(const Plan& plan, const Placement& place);
  Timestamp run(const Step& step, const Placement& place);

  Graphs& graphs_;
  Scheduler& scheduler_;
  Streams& streams_;
  Events& events_;
  HandleTable<Executable> executables_;
};

}  // namespace warpbook::sim::runtime
