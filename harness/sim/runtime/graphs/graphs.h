// Graphs as the program builds and edits them, by hand or by capturing streams.
#pragma once

#include "sim/runtime/streams/task.h"

namespace warpbook::sim::runtime {

struct GraphNode {
  Task task;
  std::vector<Handle> dependencies;
  Handle original = 0;  // In a clone: the node that it is a copy of.
};

struct Graph : Resource {
  std::map<Handle, GraphNode> nodes;  // Handles ascend, so the oldest is first.
  bool is_child = false;              // A node of another graph owns it.
};

class Graphs {
 public:
  explicit Graphs(HandleCounter& handles)
      : handles_(handles), graphs_(handles, "graph", CudaError::kInvalidValue) {}

  Handle create(ApiCall& call) { return graphs_.add(call, {}); }
  Handle clone(ApiCall& call, Handle original);
  Graph& at(ApiCall& call, Handle graph) { return graphs_.at(call, graph); }
  void destroy(ApiCall& call, Handle graph);
  // For a graph that the program need not destroy. It may be gone already.
  void discard(Handle graph);

  // For a child graph, the node gets a clone of `task.object`.
  Handle add_node(ApiCall& call, Handle graph, std::vector<Handle> dependencies, Task task);
  GraphNode& node(ApiCall& call, Handle node) { return graph_of(call, node).nodes.at(node); }
  // Fails the call unless the node is of this type.
  Task& task(ApiCall& call, Handle node, TaskType type);
  // The node's type cannot change.
  void set_task(ApiCall& call, Handle node, Task task);
  Graph& graph_of(ApiCall& call, Handle node);
  void destroy_node(ApiCall& call, Handle node);
  // Makes `to` wait for `from`, or no longer.
  void set_dependency(ApiCall& call, Handle graph, Handle from, Handle to, bool exists);

  void reset_device(int device);
  void report_leaks(Region& region) const { graphs_.report_leaks(region); }

 private:
  Handle clone_as_child(ApiCall& call, Handle original);
  void forget_node(Handle handle, const GraphNode& node);

  HandleCounter& handles_;
  HandleTable<Graph> graphs_;
  std::map<Handle, Handle> owners_;  // The graph of each node.
};

// Fails the call with the finding that a node does not suit it. `reason` is one of "other-graph",
// "other-type", "repeated-edge" and "missing-edge".
void require_of_node(ApiCall& call, bool holds, const char* reason);

}  // namespace warpbook::sim::runtime
