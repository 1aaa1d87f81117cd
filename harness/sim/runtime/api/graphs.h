// What the calls about captures, graphs and their nodes share.
#pragma once

#include <algorithm>

#include "sim/runtime/api/entry.h"

// CUDA 13 added an argument to each call about edges. It marks special ones, such as those that let
// a kernel start early. Running every edge as an ordinary one is always right.
#if CUDART_VERSION >= 13000
#define WARPBOOK_SINCE_CUDA_13(...) __VA_ARGS__
#else
#define WARPBOOK_SINCE_CUDA_13(...)
#endif

namespace warpbook::sim::runtime {

inline std::vector<Handle> nodes_of(ApiCall& call, const cudaGraphNode_t* nodes,
                                    std::size_t count) {
  call.require_argument(count == 0 || nodes != nullptr, "list of nodes");
  std::vector<Handle> handles(count);
  std::transform(nodes, nodes + count, handles.begin(), handle_of);
  return handles;
}

// The function is the program's own code, so it runs without the lock. If it throws, the program
// ends, as it would on CUDA's own thread: the exception must not pass for a fault of ours.
inline Task host_task(ApiCall& call, std::function<void()> function) {
  const auto unlocked = [function = std::move(function)]() noexcept {
    ProcessLock::leave();
    function();
    ProcessLock::enter();
  };
  return {.type = TaskType::kHost, .name = call.name(), .host_function = unlocked};
}

inline Task host_task(ApiCall& call, cudaHostNodeParams given) {
  call.require_argument(given.fn != nullptr, "fn");
  Task task = host_task(call, [given] { given.fn(given.userData); });
  task.parameters = given;
  return task;
}

}  // namespace warpbook::sim::runtime
