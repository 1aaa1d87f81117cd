#include "sim/runtime/graphs/graphs.h"

#include <algorithm>

namespace warpbook::sim::runtime {

void require_of_node(ApiCall& call, bool holds, const char* reason) {
  if (holds) return;
  call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiBadNode, {{fact::kReason, reason}});
}

Handle Graphs::clone(ApiCall& call, Handle original) {
  const Graph& source = at(call, original);
  const Handle handle = create(call);
  std::map<Handle, Handle> copies;
  for (const auto& [node, unused] : source.nodes) copies[node] = handles_.next();
  for (auto [node, copy] : source.nodes) {
    copy.original = node;
    for (Handle& earlier : copy.dependencies) earlier = copies.at(earlier);
    if (copy.task.type == TaskType::kChildGraph) {
      copy.task.object = clone_as_child(call, copy.task.object);
    }
    owners_[copies.at(node)] = handle;
    at(call, handle).nodes.emplace(copies.at(node), std::move(copy));
  }
  return handle;
}

Handle Graphs::clone_as_child(ApiCall& call, Handle original) {
  const Handle handle = clone(call, original);
  Graph& child = at(call, handle);
  child.is_child = true;
  child.created_at.clear();
  return handle;
}

void Graphs::destroy(ApiCall& call, Handle graph) {
  call.require_argument(!at(call, graph).is_child, "graph");
  discard(graph);
}

void Graphs::discard(Handle graph) {
  const Graph* const found = graphs_.find(graph);
  if (found == nullptr) return;
  for (const auto& [handle, node] : found->nodes) forget_node(handle, node);
  graphs_.erase(graph);
}

void Graphs::forget_node(Handle handle, const GraphNode& node) {
  owners_.erase(handle);
  if (node.task.type == TaskType::kChildGraph) discard(node.task.object);
}

Handle Graphs::add_node(ApiCall& call, Handle graph, std::vector<Handle> dependencies, Task task) {
  auto& nodes = at(call, graph).nodes;
  std::set<Handle> seen;
  for (const Handle earlier : dependencies) {
    require_of_node(call, nodes.contains(earlier), "other-graph");
    require_of_node(call, seen.insert(earlier).second, "repeated-edge");
  }
  if (task.type == TaskType::kChildGraph) task.object = clone_as_child(call, task.object);
  const Handle handle = handles_.next();
  nodes.emplace(handle, GraphNode{std::move(task), std::move(dependencies)});
  owners_[handle] = graph;
  call.spend(model::HostCall::kCaptureNode);
  return handle;
}

Graph& Graphs::graph_of(ApiCall& call, Handle node) {
  const auto owner = owners_.find(node);
  if (owner == owners_.end()) {
    call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiBadHandle,
              {{fact::kHandle, "node"}});
  }
  return at(call, owner->second);
}

Task& Graphs::task(ApiCall& call, Handle handle, TaskType type) {
  Task& found = node(call, handle).task;
  require_of_node(call, found.type == type, "other-type");
  return found;
}

void Graphs::set_task(ApiCall& call, Handle node, Task wanted) {
  Task& current = task(call, node, wanted.type);
  if (wanted.type == TaskType::kChildGraph) {
    wanted.object = clone_as_child(call, wanted.object);
    discard(current.object);
  }
  current = std::move(wanted);
}

void Graphs::destroy_node(ApiCall& call, Handle node) {
  auto& nodes = graph_of(call, node).nodes;
  forget_node(node, nodes.at(node));
  nodes.erase(node);
  for (auto& [handle, other] : nodes) std::erase(other.dependencies, node);
}

void Graphs::set_dependency(ApiCall& call, Handle graph, Handle from, Handle to, bool exists) {
  auto& nodes = at(call, graph).nodes;
  require_of_node(call, nodes.contains(from) && nodes.contains(to), "other-graph");
  if (from == to) call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiGraphCycle);
  std::vector<Handle>& earlier = nodes.at(to).dependencies;
  if (!exists) return require_of_node(call, std::erase(earlier, from) != 0, "missing-edge");
  require_of_node(call, std::ranges::count(earlier, from) == 0, "repeated-edge");
  earlier.push_back(from);
}

void Graphs::reset_device(int device) {
  for (const Handle graph : graphs_.on_device(device)) discard(graph);
}

}  // namespace warpbook::sim::runtime
