// Whole graphs and their edges, and executable graphs.
#include "sim/runtime/api/graphs.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <utility>

namespace warpbook::sim::runtime {
namespace {

using std::size_t;

// With no array, only counts. Otherwise `*count` is the array's length, and then how much was used.
void list_nodes(ApiCall& call, const std::vector<Handle>& found, cudaGraphNode_t* nodes,
                size_t* count) {
  const size_t room = std::exchange(call.output(count, "count"), found.size());
  if (nodes == nullptr) return;
  call.require_argument(room != 0, "count");
  for (size_t at = 0; at < room; ++at) store_handle(nodes[at], at < found.size() ? found[at] : 0);
  *count = std::min(room, found.size());
}

template <typename Test>
std::vector<Handle> nodes_where(const Graph& graph, const Test& test) {
  std::vector<Handle> found;
  for (const auto& [handle, node] : graph.nodes) {
    if (test(node)) found.push_back(handle);
  }
  return found;
}

#if CUDART_VERSION >= 13000
void list_ordinary_edges(cudaGraphEdgeData* edges, size_t count) {
  if (edges != nullptr) std::fill_n(edges, count, cudaGraphEdgeData{});
}
#endif

cudaError_t set_dependencies(const char* name, cudaGraph_t graph, const cudaGraphNode_t* from,
                             const cudaGraphNode_t* to, size_t count, bool exist) {
  return api(name, [&](ApiCall& call) {
    const std::vector<Handle> earlier = nodes_of(call, from, count);
    const std::vector<Handle> later = nodes_of(call, to, count);
    for (size_t edge = 0; edge < count; ++edge) {
      instance().graphs().set_dependency(call, handle_of(graph), earlier[edge], later[edge], exist);
    }
  });
}

void instantiate(ApiCall& call, cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                 unsigned long long flags) {
  constexpr unsigned long long kHarmless =
      cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
  if ((flags & ~cudaGraphInstantiateFlagUseNodePriority) == cudaGraphInstantiateFlagDeviceLaunch) {
    throw Unsupported("launching a graph from a kernel");
  }
  call.require_argument((flags & ~kHarmless) == 0, "flags");
  cudaGraphExec_t& result = call.output(pGraphExec, "pGraphExec");
  store_handle(result, instance().executables().instantiate(call, handle_of(graph)));
}

cudaGraphExecUpdateResult update_result(UpdateObstacle obstacle) {
  switch (obstacle) {
    case UpdateObstacle::kTopology:
      return cudaGraphExecUpdateErrorTopologyChanged;
    case UpdateObstacle::kNodeType:
      return cudaGraphExecUpdateErrorNodeTypeChanged;
    case UpdateObstacle::kParameters:
      return cudaGraphExecUpdateErrorParametersChanged;
    case UpdateObstacle::kAttributes:
      break;
  }
  return cudaGraphExecUpdateErrorAttributesChanged;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned flags) {
  return api(__func__, [&](ApiCall& call) {
    call.require_argument(flags == 0, "flags");
    cudaGraph_t& result = call.output(pGraph, "pGraph");
    store_handle(result, instance().graphs().create(call));
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
  return api(__func__, [&](ApiCall& call) {
    cudaGraph_t& result = call.output(pGraphClone, "pGraphClone");
    store_handle(result, instance().graphs().clone(call, handle_of(originalGraph)));
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* pNode, cudaGraphNode_t originalNode,
                                     cudaGraph_t clonedGraph) {
  return api(__func__, [&](ApiCall& call) {
    const std::vector<Handle> copies = nodes_where(
        instance().graphs().at(call, handle_of(clonedGraph)),
        [&](const GraphNode& node) { return node.original == handle_of(originalNode); });
    require_of_node(call, originalNode != nullptr && !copies.empty(), "other-graph");
    store_handle(call.output(pNode, "pNode"), copies.front());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api(__func__, [&](ApiCall& call) { instance().graphs().destroy(call, handle_of(graph)); });
}

// Only names and edges are drawn, whatever the flags ask for.
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return api(__func__, [&](ApiCall& call) {
    const Graph& drawn = instance().graphs().at(call, handle_of(graph));
    std::ofstream file(&call.output(path, "path"));
    file << "digraph {\n";
    for (const auto& [handle, node] : drawn.nodes) {
      file << "  " << handle << " [label=" << std::quoted(node.task.name) << "];\n";
      for (const Handle earlier : node.dependencies) {
        file << "  " << earlier << " -> " << handle << ";\n";
      }
    }
    file << "}\n" << std::flush;
    call.require_argument(file.good(), "path");
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* numNodes) {
  return api(__func__, [&](ApiCall& call) {
    const Graph& found = instance().graphs().at(call, handle_of(graph));
    list_nodes(call, nodes_where(found, [](const GraphNode&) { return true; }), nodes, numNodes);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* pRootNodes,
                                  size_t* pNumRootNodes) {
  return api(__func__, [&](ApiCall& call) {
    const Graph& found = instance().graphs().at(call, handle_of(graph));
    const auto is_root = [](const GraphNode& node) { return node.dependencies.empty(); };
    list_nodes(call, nodes_where(found, is_root), pRootNodes, pNumRootNodes);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              WARPBOOK_SINCE_CUDA_13(cudaGraphEdgeData* edgeData, )
                                  size_t* numEdges) {
  return api(__func__, [&](ApiCall& call) {
    call.require_argument((from == nullptr) == (to == nullptr), "to");
    std::vector<Handle> earlier, later;
    for (const auto& [handle, node] : instance().graphs().at(call, handle_of(graph)).nodes) {
      earlier.insert(earlier.end(), node.dependencies.begin(), node.dependencies.end());
      later.resize(earlier.size(), handle);
    }
    size_t room = call.output(numEdges, "numEdges");
    list_nodes(call, earlier, from, &room);
    list_nodes(call, later, to, numEdges);
    WARPBOOK_SINCE_CUDA_13(list_ordinary_edges(edgeData, *numEdges);)
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* pDependencies,
                                         WARPBOOK_SINCE_CUDA_13(cudaGraphEdgeData* edgeData, )
                                             size_t* pNumDependencies) {
  return api(__func__, [&](ApiCall& call) {
    list_nodes(call, instance().graphs().node(call, handle_of(node)).dependencies, pDependencies,
               pNumDependencies);
    WARPBOOK_SINCE_CUDA_13(list_ordinary_edges(edgeData, *pNumDependencies);)
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* pDependentNodes,
                                           WARPBOOK_SINCE_CUDA_13(cudaGraphEdgeData* edgeData, )
                                               size_t* pNumDependentNodes) {
  return api(__func__, [&](ApiCall& call) {
    const auto waits_for_it = [&](const GraphNode& other) {
      return std::ranges::count(other.dependencies, handle_of(node)) != 0;
    };
    list_nodes(call, nodes_where(instance().graphs().graph_of(call, handle_of(node)), waits_for_it),
               pDependentNodes, pNumDependentNodes);
    WARPBOOK_SINCE_CUDA_13(list_ordinary_edges(edgeData, *pNumDependentNodes);)
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to,
                                     WARPBOOK_SINCE_CUDA_13(const cudaGraphEdgeData*, )
                                         size_t numDependencies) {
  return set_dependencies(__func__, graph, from, to, numDependencies, /*exist=*/true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        WARPBOOK_SINCE_CUDA_13(const cudaGraphEdgeData*, )
                                            size_t numDependencies) {
  return set_dependencies(__func__, graph, from, to, numDependencies, /*exist=*/false);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api(__func__, [&](ApiCall& call) { instantiate(call, pGraphExec, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return api(__func__, [&](ApiCall& call) { instantiate(call, pGraphExec, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* instantiateParams) {
  return api(__func__, [&](ApiCall& call) {
    cudaGraphInstantiateParams& given = call.output(instantiateParams, "instantiateParams");
    given.errNode_out = nullptr;
    given.result_out = cudaGraphInstantiateError;
    instantiate(call, pGraphExec, graph, given.flags & ~cudaGraphInstantiateFlagUpload);
    given.result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
  return api(__func__, [&](ApiCall& call) {
    call.output(resultInfo, "resultInfo") = {};
    const auto obstacle =
        instance().executables().update(call, handle_of(hGraphExec), handle_of(hGraph));
    if (!obstacle) return;
    resultInfo->result = update_result(*obstacle);
    call.fail(CudaError::kGraphExecUpdateFailure, FindingType::kInvalidApiHandledError);
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return api(__func__, [&](ApiCall& call) {
    instance().executables().upload(call, handle_of(graphExec), stream_of(stream));
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return api(__func__, [&](ApiCall& call) {
    instance().executables().launch(call, handle_of(graphExec), stream_of(stream));
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return api(__func__,
             [&](ApiCall& call) { instance().executables().destroy(call, handle_of(graphExec)); });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
