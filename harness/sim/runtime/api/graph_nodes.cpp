// Adding, reading and changing the nodes of graphs and of executable graphs.
#include "sim/runtime/api/copies.h"
#include "sim/runtime/api/graphs.h"
#include "sim/runtime/api/launch_attributes.h"

namespace warpbook::sim::runtime {
namespace {

using std::size_t;

static_assert(same_number(TaskType::kKernel, cudaGraphNodeTypeKernel) &&
              same_number(TaskType::kCopy, cudaGraphNodeTypeMemcpy) &&
              same_number(TaskType::kMemset, cudaGraphNodeTypeMemset) &&
              same_number(TaskType::kHost, cudaGraphNodeTypeHost) &&
              same_number(TaskType::kChildGraph, cudaGraphNodeTypeGraph) &&
              same_number(TaskType::kEmpty, cudaGraphNodeTypeEmpty) &&
              same_number(TaskType::kWaitEvent, cudaGraphNodeTypeWaitEvent) &&
              same_number(TaskType::kRecordEvent, cudaGraphNodeTypeEventRecord));

// Turns a call's arguments into a node's task. `replaced` is null for a new node.
using TaskMaker = std::function<Task(ApiCall& call, const Task* replaced)>;

Task& node_task(ApiCall& call, cudaGraphNode_t node, TaskType type) {
  return instance().graphs().task(call, handle_of(node), type);
}

KernelCall& kernel_call_of(ApiCall& call, const Task& task) {
  require_of_node(call, task.type == TaskType::kKernel, "other-type");
  if (!task.parameters.has_value()) throw Unsupported("looking into a library's node of a graph");
  return *std::any_cast<std::shared_ptr<KernelCall>>(task.parameters);
}

// The next three also take the second versions of their structs, which have the same fields.
template <typename Parameters>
TaskMaker kernel_maker(const Parameters* parameters) {
  return [=](ApiCall& call, const Task* replaced) {
    const Parameters& given = call.output(parameters, "pNodeParams");
    if (given.extra != nullptr) throw Unsupported("a kernel's arguments given in `extra`");
    // The node keeps its attributes.
    LaunchConfig config =
        replaced != nullptr ? kernel_call_of(call, *replaced).config : LaunchConfig{};
    config.grid = {given.gridDim.x, given.gridDim.y, given.gridDim.z};
    config.block = {given.blockDim.x, given.blockDim.y, given.blockDim.z};
    config.shared_bytes = given.sharedMemBytes;
    return instance().launcher().node(call, given.func, config, given.kernelParams);
  };
}

template <typename Parameters>
TaskMaker memset_maker(const Parameters* parameters) {
  return [=](ApiCall& call, const Task*) {
    const Parameters& given = call.output(parameters, "pNodeParams");
    const unsigned size = given.elementSize;
    call.require_argument(size == 1 || size == 2 || size == 4, "elementSize");
    call.require_argument(address_of(given.dst) % size == 0, "dst");
    const Shape shape{saturating_product(given.width, size), given.height};
    return instance().transfers().node(
        call, Fill{{address_of(given.dst), given.pitch}, shape, given.value, size});
  };
}

template <typename Parameters>
TaskMaker host_maker(const Parameters* parameters) {
  return [=](ApiCall& call, const Task*) {
    const Parameters& given = call.output(parameters, "pNodeParams");
    return host_task(call, cudaHostNodeParams{given.fn, given.userData});
  };
}

TaskMaker copy_maker(const Copy& copy) {
  return [=](ApiCall& call, const Task*) { return instance().transfers().node(call, copy); };
}

TaskMaker copy_maker(const cudaMemcpy3DParms* parameters) {
  return [=](ApiCall& call, const Task*) {
    return instance().transfers().node(call, volume_copy(call, parameters));
  };
}

TaskMaker to_symbol_maker(const void* symbol, const void* src, size_t count, size_t offset,
                          cudaMemcpyKind kind) {
  return [=](ApiCall& call, const Task*) {
    return instance().transfers().node(call,
                                       to_symbol_copy(call, symbol, src, count, offset, kind));
  };
}

TaskMaker from_symbol_maker(void* dst, const void* symbol, size_t count, size_t offset,
                            cudaMemcpyKind kind) {
  return [=](ApiCall& call, const Task*) {
    return instance().transfers().node(call,
                                       from_symbol_copy(call, dst, symbol, count, offset, kind));
  };
}

TaskMaker event_maker(TaskType type, cudaEvent_t event) {
  return [=](ApiCall& call, const Task*) {
    return instance().events().node(call, type, handle_of(event));
  };
}

TaskMaker child_maker(cudaGraph_t child) {
  return [=](ApiCall&, const Task*) {
    return Task{.type = TaskType::kChildGraph, .object = handle_of(child)};
  };
}

TaskMaker empty_maker() {
  return [](ApiCall&, const Task*) { return Task{}; };
}

#if CUDART_VERSION >= 12020
TaskMaker maker_for(const cudaGraphNodeParams& given) {
  switch (given.type) {
    case cudaGraphNodeTypeKernel:
      return kernel_maker(&given.kernel);
    case cudaGraphNodeTypeMemcpy:
      return copy_maker(&given.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return memset_maker(&given.memset);
    case cudaGraphNodeTypeHost:
      return host_maker(&given.host);
    case cudaGraphNodeTypeGraph:
      return child_maker(given.graph.graph);
    case cudaGraphNodeTypeEmpty:
      return empty_maker();
    case cudaGraphNodeTypeWaitEvent:
      return event_maker(TaskType::kWaitEvent, given.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return event_maker(TaskType::kRecordEvent, given.eventRecord.event);
    default:
      throw Unsupported("a graph's conditional, allocation and semaphore nodes");
  }
}

TaskMaker any_maker(const cudaGraphNodeParams* parameters) {
  return [=](ApiCall& call, const Task* replaced) {
    return maker_for(call.output(parameters, "nodeParams"))(call, replaced);
  };
}
#endif

// The arguments with which every call that adds a node begins.
struct NewNode {
  cudaGraphNode_t* result;
  cudaGraph_t graph;
  const cudaGraphNode_t* dependencies;
  size_t dependency_count;
};

cudaError_t add_node(const char* name, NewNode node, const TaskMaker& make) {
  return api(name, [&](ApiCall& call) {
    cudaGraphNode_t& result = call.output(node.result, "pGraphNode");
    const std::vector<Handle> earlier = nodes_of(call, node.dependencies, node.dependency_count);
    store_handle(result, instance().graphs().add_node(call, handle_of(node.graph), earlier,
                                                      make(call, nullptr)));
  });
}

cudaError_t set_node(const char* name, cudaGraphNode_t node, const TaskMaker& make) {
  return api(name, [&](ApiCall& call) {
    Graphs& graphs = instance().graphs();
    graphs.set_task(call, handle_of(node), make(call, &graphs.node(call, handle_of(node)).task));
  });
}

// The copy that is made ready for a GPU depends on which sides are on it.
bool has_same_sides(const Task& a, const Task& b) {
  const auto sides = [](const Task& task) {
    const auto on_device = [](const Rows& rows) {
      const Buffer* const buffer = instance().memory().buffer_at(rows.address);
      return buffer != nullptr && buffer->kind != MemoryKind::kPinned;
    };
    const auto copy = std::any_cast<Copy>(task.parameters);
    return std::pair(on_device(copy.destination), on_device(copy.source));
  };
  return a.type != TaskType::kCopy || b.type != TaskType::kCopy || sides(a) == sides(b);
}

cudaError_t set_executable_node(const char* name, cudaGraphExec_t executable, cudaGraphNode_t node,
                                const TaskMaker& make) {
  return api(name, [&](ApiCall& call) {
    Executables& executables = instance().executables();
    const Task& replaced = executables.task(call, handle_of(executable), handle_of(node));
    Task task = make(call, &replaced);
    call.require_argument(has_same_sides(replaced, task), "kind");
    executables.set_task(call, handle_of(executable), handle_of(node), std::move(task));
  });
}

template <typename T>
cudaError_t get_object(const char* name, cudaGraphNode_t node, TaskType type, T** result) {
  return api(name, [&](ApiCall& call) {
    store_handle(call.output(result, "result"), node_task(call, node, type).object);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaKernelNodeParams* pNodeParams) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  kernel_maker(pNodeParams));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* pNodeParams) {
  return set_node(__func__, node, kernel_maker(pNodeParams));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* pNodeParams) {
  return set_executable_node(__func__, hGraphExec, node, kernel_maker(pNodeParams));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* pNodeParams) {
  return api(__func__, [&](ApiCall& call) {
    KernelCall& given = kernel_call_of(call, node_task(call, node, TaskType::kKernel));
    const auto dim = [](Dim3 ours) { return dim3(ours.x, ours.y, ours.z); };
    call.output(pNodeParams, "pNodeParams") = {
        const_cast<void*>(given.stub), dim(given.config.grid),
        dim(given.config.block),       static_cast<unsigned>(given.config.shared_bytes),
        given.arguments.data(),        nullptr};
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t hNode, cudaKernelNodeAttrID attr,
                                            const cudaKernelNodeAttrValue* value) {
  return api(__func__, [&](ApiCall& call) {
    Task& task = node_task(call, hNode, TaskType::kKernel);
    KernelCall& given = kernel_call_of(call, task);
    LaunchConfig config = given.config;
    apply_attribute(call, attr, call.output(value, "value"), config);
    task = instance().launcher().node(call, given.stub, config, given.arguments.data());
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaMemcpy3DParms* pNodeParams) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  copy_maker(pNodeParams));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* pNodeParams) {
  return set_node(__func__, node, copy_maker(pNodeParams));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* pNodeParams) {
  return set_executable_node(__func__, hGraphExec, node, copy_maker(pNodeParams));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                     void* dst, const void* src, size_t count,
                                     cudaMemcpyKind kind) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  copy_maker(linear_copy(dst, src, count, kind)));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* dst, const void* src,
                                           size_t count, cudaMemcpyKind kind) {
  return set_node(__func__, node, copy_maker(linear_copy(dst, src, count, kind)));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                               void* dst, const void* src, size_t count,
                                               cudaMemcpyKind kind) {
  return set_executable_node(__func__, hGraphExec, node,
                             copy_maker(linear_copy(dst, src, count, kind)));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                           const cudaGraphNode_t* pDependencies,
                                           size_t numDependencies, const void* symbol,
                                           const void* src, size_t count, size_t offset,
                                           cudaMemcpyKind kind) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  to_symbol_maker(symbol, src, count, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* src, size_t count, size_t offset,
                                                 cudaMemcpyKind kind) {
  return set_node(__func__, node, to_symbol_maker(symbol, src, count, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t hGraphExec,
                                                     cudaGraphNode_t node, const void* symbol,
                                                     const void* src, size_t count, size_t offset,
                                                     cudaMemcpyKind kind) {
  return set_executable_node(__func__, hGraphExec, node,
                             to_symbol_maker(symbol, src, count, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                             const cudaGraphNode_t* pDependencies,
                                             size_t numDependencies, void* dst, const void* symbol,
                                             size_t count, size_t offset, cudaMemcpyKind kind) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  from_symbol_maker(dst, symbol, count, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* dst,
                                                   const void* symbol, size_t count, size_t offset,
                                                   cudaMemcpyKind kind) {
  return set_node(__func__, node, from_symbol_maker(dst, symbol, count, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t hGraphExec,
                                                       cudaGraphNode_t node, void* dst,
                                                       const void* symbol, size_t count,
                                                       size_t offset, cudaMemcpyKind kind) {
  return set_executable_node(__func__, hGraphExec, node,
                             from_symbol_maker(dst, symbol, count, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* pNodeParams) {
  return api(__func__, [&](ApiCall& call) {
    const auto copy = std::any_cast<Copy>(node_task(call, node, TaskType::kCopy).parameters);
    const auto volume = [&](const Rows& rows) -> cudaPitchedPtr {
      const size_t height =
          rows.slice_pitch != 0 ? rows.slice_pitch / rows.pitch : copy.shape.height;
      return {reinterpret_cast<void*>(rows.address), rows.pitch, copy.shape.width, height};
    };
    cudaMemcpy3DParms& result = call.output(pNodeParams, "pNodeParams") = {};
    result.srcPtr = volume(copy.source);
    result.dstPtr = volume(copy.destination);
    result.extent = {copy.shape.width, copy.shape.height, copy.shape.depth};
    result.kind = static_cast<cudaMemcpyKind>(copy.direction);
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaMemsetParams* pNodeParams) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  memset_maker(pNodeParams));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemsetParams* pNodeParams) {
  return set_node(__func__, node, memset_maker(pNodeParams));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaMemsetParams* pNodeParams) {
  return set_executable_node(__func__, hGraphExec, node, memset_maker(pNodeParams));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* pNodeParams) {
  return api(__func__, [&](ApiCall& call) {
    const auto fill = std::any_cast<Fill>(node_task(call, node, TaskType::kMemset).parameters);
    call.output(pNodeParams, "pNodeParams") = {reinterpret_cast<void*>(fill.destination.address),
                                               fill.destination.pitch,
                                               fill.value,
                                               fill.element_bytes,
                                               fill.shape.width / fill.element_bytes,
                                               fill.shape.height};
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                 const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                 const cudaHostNodeParams* pNodeParams) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  host_maker(pNodeParams));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                       const cudaHostNodeParams* pNodeParams) {
  return set_node(__func__, node, host_maker(pNodeParams));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                           const cudaHostNodeParams* pNodeParams) {
  return set_executable_node(__func__, hGraphExec, node, host_maker(pNodeParams));
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* pNodeParams) {
  return api(__func__, [&](ApiCall& call) {
    call.output(pNodeParams, "pNodeParams") =
        std::any_cast<cudaHostNodeParams>(node_task(call, node, TaskType::kHost).parameters);
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                        const cudaGraphNode_t* pDependencies,
                                        size_t numDependencies, cudaEvent_t event) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  event_maker(TaskType::kRecordEvent, event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_node(__func__, node, event_maker(TaskType::kRecordEvent, event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return set_executable_node(__func__, hGraphExec, node,
                             event_maker(TaskType::kRecordEvent, event));
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event_out) {
  return get_object(__func__, node, TaskType::kRecordEvent, event_out);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                      const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                      cudaEvent_t event) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  event_maker(TaskType::kWaitEvent, event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_node(__func__, node, event_maker(TaskType::kWaitEvent, event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return set_executable_node(__func__, hGraphExec, node, event_maker(TaskType::kWaitEvent, event));
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event_out) {
  return get_object(__func__, node, TaskType::kWaitEvent, event_out);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                       const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                       cudaGraph_t childGraph) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  child_maker(childGraph));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                                 cudaGraph_t childGraph) {
  return set_executable_node(__func__, hGraphExec, node, child_maker(childGraph));
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* pGraph) {
  return get_object(__func__, node, TaskType::kChildGraph, pGraph);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                  const cudaGraphNode_t* pDependencies, size_t numDependencies) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies}, empty_maker());
}

#if CUDART_VERSION >= 12020
cudaError_t cudaGraphAddNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                             const cudaGraphNode_t* pDependencies,
                             WARPBOOK_SINCE_CUDA_13(const cudaGraphEdgeData*, )
                                 size_t numDependencies,
                             cudaGraphNodeParams* nodeParams) {
  return add_node(__func__, {pGraphNode, graph, pDependencies, numDependencies},
                  any_maker(nodeParams));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* nodeParams) {
  return set_node(__func__, node, any_maker(nodeParams));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t graphExec, cudaGraphNode_t node,
                                       cudaGraphNodeParams* nodeParams) {
  return set_executable_node(__func__, graphExec, node, any_maker(nodeParams));
}
#endif

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* pType) {
  return api(__func__, [&](ApiCall& call) {
    call.output(pType, "pType") =
        static_cast<cudaGraphNodeType>(instance().graphs().node(call, handle_of(node)).task.type);
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return api(__func__,
             [&](ApiCall& call) { instance().graphs().destroy_node(call, handle_of(node)); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode,
                                    unsigned isEnabled) {
  return api(__func__, [&](ApiCall& call) {
    instance().executables().enabled(call, handle_of(hGraphExec), handle_of(hNode)) =
        isEnabled != 0;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode,
                                    unsigned* isEnabled) {
  return api(__func__, [&](ApiCall& call) {
    call.output(isEnabled, "isEnabled") = static_cast<unsigned>(
        instance().executables().enabled(call, handle_of(hGraphExec), handle_of(hNode)));
  });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
