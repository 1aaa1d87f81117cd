#include "sim/runtime/streams/graphs.h"

namespace warpbook::sim::runtime {

Handle Graphs::create(ApiCall& call, std::shared_ptr<const Capture> capture) {
  return graphs_.add(call, {{}, std::move(capture), {}});
}

Handle Graphs::instantiate(ApiCall& call, Handle graph) {
  const std::shared_ptr<const Capture>& capture = capture_of(call, graph);
  call.spend(model::HostCall::kInstantiateGraph, capture->nodes.size());
  return executables_.add(call, {{}, capture, {}});
}

bool Graphs::update(ApiCall& call, Handle executable, Handle graph) {
  std::shared_ptr<const Capture>& current = executables_.at(call, executable).capture;
  const std::shared_ptr<const Capture>& wanted = capture_of(call, graph);
  if (!std::ranges::equal(current->nodes, wanted->nodes, {}, &GraphNode::dependencies,
                          &GraphNode::dependencies)) {
    return false;
  }
  current = wanted;
  call.spend(model::HostCall::kLaunchGraph, wanted->nodes.size());
  return true;
}

// There is nothing to move to a simulated device, so only the handles are checked.
void Graphs::upload(ApiCall& call, Handle executable, Handle stream) {
  executables_.at(call, executable);
  streams_.at(call, stream);
  call.spend(model::HostCall::kOther);
}

void Graphs::launch(ApiCall& call, Handle executable, Handle stream) {
  Graph& graph = executables_.at(call, executable);
  Stream& target = streams_.at(call, stream);
  call.spend(model::HostCall::kLaunchGraph, graph.capture->nodes.size());
  Timestamp start = streams_.next_start(call, target);
  start.wait_for(graph.last_launch_end);
  graph.last_launch_end = run(call, *graph.capture, target, start);
  streams_.advance(target, graph.last_launch_end);
}

Timestamp Graphs::run(ApiCall& call, const Capture& capture, const Stream& stream,
                      const Timestamp& start) {
  // Each captured stream becomes an actor, so that the graph's branches stay unordered.
  std::vector<std::uint32_t> actors = {stream.actor};
  while (actors.size() < capture.streams.size()) {
    actors.push_back(scheduler_.actors().acquire(start));
  }
  std::vector<Timestamp> ends;
  ends.reserve(capture.nodes.size());
  Timestamp all = start;
  for (const GraphNode& node : capture.nodes) {
    Timestamp ready = start;
    for (const std::size_t earlier : node.dependencies) ready.wait_for(ends[earlier]);
    const Placement place{call, stream.device, stream.number, ready};
    ends.push_back(scheduler_.run(node.task, place, actors[node.branch], /*in_graph=*/true));
    all.wait_for(ends.back());
  }
  for (std::size_t branch = 1; branch < actors.size(); ++branch) {
    scheduler_.actors().release(actors[branch]);
  }
  return all;
}

void Graphs::reset_device(int device) {
  graphs_.erase_on_device(device);
  executables_.erase_on_device(device);
}

void Graphs::report_leaks(Region& region) const {
  graphs_.report_leaks(region);
  executables_.report_leaks(region);
}

void Graphs::begin_region() {
  for (auto& [handle, graph] : executables_) graph.last_launch_end.seconds = 0;
}

}  // namespace warpbook::sim::runtime
