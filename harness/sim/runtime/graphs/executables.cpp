#include "sim/runtime/graphs/executables.h"

#include <algorithm>

namespace warpbook::sim::runtime {

// A topological sort that keeps the order in which the nodes were made wherever it can, so that two
// graphs that were built by the same calls pair up step by step.
Executables::Plan Executables::plan_of(ApiCall& call, Handle graph) {
  const auto& nodes = graphs_.at(call, graph).nodes;
  std::map<Handle, std::vector<Handle>> dependents;
  std::map<Handle, std::size_t> unmet, position;
  std::set<Handle> ready;
  for (const auto& [handle, node] : nodes) {
    for (const Handle earlier : node.dependencies) dependents[earlier].push_back(handle);
    unmet[handle] = node.dependencies.size();
    if (node.dependencies.empty()) ready.insert(handle);
  }
  Plan plan;
  while (!ready.empty()) {
    const Handle handle = ready.extract(ready.begin()).value();
    const GraphNode& node = nodes.at(handle);
    position[handle] = plan.size();
    Step& step = plan.emplace_back(Step{handle, node.task, {}, {}});
    for (const Handle earlier : node.dependencies) step.waits_for.push_back(position.at(earlier));
    if (node.task.type == TaskType::kChildGraph) step.children = plan_of(call, node.task.object);
    for (const Handle later : dependents[handle]) {
      if (--unmet[later] == 0) ready.insert(later);
    }
  }
  if (plan.size() != nodes.size()) {
    call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiGraphCycle);
  }
  return plan;
}

Handle Executables::instantiate(ApiCall& call, Handle graph) {
  Executable executable;
  executable.plan = plan_of(call, graph);
  for (std::size_t step = 0; step < executable.plan.size(); ++step) {
    executable.step_of_node[executable.plan[step].node] = step;
  }
  call.spend(model::HostCall::kInstantiateGraph, executable.plan.size());
  return executables_.add(call, std::move(executable));
}

std::optional<UpdateObstacle> Executables::compare(const Plan& current, const Plan& wanted) {
  using enum UpdateObstacle;
  if (!std::ranges::equal(current, wanted, {}, &Step::waits_for, &Step::waits_for)) {
    return kTopology;
  }
  for (std::size_t step = 0; step < current.size(); ++step) {
    const Task& now = current[step].task;
    const Task& next = wanted[step].task;
    if (now.type != next.type) return kNodeType;
    if (now.signature != next.signature) {
      return now.type == TaskType::kKernel ? kAttributes : kParameters;
    }
    if (const auto inside = compare(current[step].children, wanted[step].children)) return inside;
  }
  return std::nullopt;
}

void Executables::take_tasks(Plan& current, Plan wanted) {
  for (std::size_t step = 0; step < current.size(); ++step) {
    current[step].task = std::move(wanted[step].task);
    take_tasks(current[step].children, std::move(wanted[step].children));
  }
}

std::optional<UpdateObstacle> Executables::update(ApiCall& call, Handle executable, Handle graph) {
  Plan& current = executables_.at(call, executable).plan;
  Plan wanted = plan_of(call, graph);
  if (const auto obstacle = compare(current, wanted)) return obstacle;
  take_tasks(current, std::move(wanted));
  call.spend(model::HostCall::kLaunchGraph, current.size());
  return std::nullopt;
}

Executables::Step& Executables::step_of(ApiCall& call, Handle executable, Handle node) {
  Executable& found = executables_.at(call, executable);
  require_of_node(call, found.step_of_node.contains(node), "other-graph");
  return found.plan[found.step_of_node.at(node)];
}

const Task& Executables::task(ApiCall& call, Handle executable, Handle node) {
  return step_of(call, executable, node).task;
}

void Executables::set_task(ApiCall& call, Handle executable, Handle node, Task wanted) {
  Step& step = step_of(call, executable, node);
  require_of_node(call, step.task.type == wanted.type, "other-type");
  call.require_argument(step.task.signature == wanted.signature, "shape");
  if (wanted.type == TaskType::kChildGraph) {
    Plan children = plan_of(call, wanted.object);
    call.require_argument(!compare(step.children, children), "childGraph");
    take_tasks(step.children, std::move(children));
  }
  step.task = std::move(wanted);
  call.spend(model::HostCall::kCaptureNode);
}

bool& Executables::enabled(ApiCall& call, Handle executable, Handle node) {
  Step& step = step_of(call, executable, node);
  require_of_node(call, step.task.type <= TaskType::kMemset, "other-type");
  return step.enabled;
}

// There is nothing to move to a simulated device, so only the handles are checked.
void Executables::upload(ApiCall& call, Handle executable, Handle stream) {
  executables_.at(call, executable);
  streams_.at(call, stream);
  call.spend(model::HostCall::kOther);
}

void Executables::launch(ApiCall& call, Handle executable, Handle stream) {
  Executable& graph = executables_.at(call, executable);
  Stream& target = streams_.at(call, stream);
  call.spend(model::HostCall::kLaunchGraph, graph.plan.size());
  Timestamp start = streams_.next_start(call, target);
  start.wait_for(graph.last_launch_end);
  graph.last_launch_end = run(graph.plan, {call, target.device, target.number, start});
  streams_.advance(target, graph.last_launch_end);
}

Timestamp Executables::run(const Plan& plan, const Placement& place) {
  std::vector<Timestamp> ends;
  ends.reserve(plan.size());
  Timestamp all = place.start;
  for (const Step& step : plan) {
    Timestamp ready = place.start;
    for (const std::size_t earlier : step.waits_for) ready.wait_for(ends[earlier]);
    ends.push_back(run(step, {place.call, place.device, place.stream, ready}));
    all.wait_for(ends.back());
  }
  return all;
}

Timestamp Executables::run(const Step& step, const Placement& place) {
  Timestamp end = place.start;
  switch (step.enabled ? step.task.type : TaskType::kEmpty) {
    case TaskType::kEmpty:
      return end;
    case TaskType::kChildGraph:
      return run(step.children, place);
    case TaskType::kWaitEvent:
      end.wait_for(events_.latest_record(place.call, step.task.object));
      return end;
    case TaskType::kRecordEvent:
      events_.record_in_graph(place.call, step.task.object, end);
      return end;
    default:
      break;
  }
  // It takes an actor whose work is all behind it, so that the graph's branches stay unordered.
  const std::uint32_t actor = scheduler_.actors().acquire(place.start);
  place.call.set_graph_node(&step.task.site);
  end = scheduler_.run(step.task, place, actor, /*in_graph=*/true);
  place.call.set_graph_node(nullptr);
  scheduler_.actors().release(actor);
  return end;
}

void Executables::begin_region() {
  for (auto& [handle, graph] : executables_) graph.last_launch_end.seconds = 0;
}

}  // namespace warpbook::sim::runtime
