// One call of the CUDA API: who made it and where, and the ways in which it can fail.
#pragma once

#include "sim/runtime/calls/cuda_error.h"
#include "sim/runtime/calls/host_site.h"
#include "sim/runtime/calls/region.h"
#include "sim/runtime/ordering/host_threads.h"

namespace warpbook::sim::runtime {

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

// Ends the current call with the error that a GPU would give. Any finding is already reported.
struct CallFailed {
  CudaError error;
};

class ApiCall {
 public:
  ApiCall(const char* name, HostThread& thread, Region& region)
      : name_(name), thread_(thread), region_(region) {}

  const char* name() const { return name_; }
  HostThread& thread() { return thread_; }
  int device() const { return thread_.device; }
  Timestamp& now() { return thread_.now; }
  // Advances the calling thread's modelled time by what such a call costs the host.
  void spend(model::HostCall cost, std::uint64_t amount = 0);

  // The program's line. Walking the stack is slow, so it is done only when first asked for.
  const HostSite& site();
  void set_site(HostSite site) { site_ = std::move(site); }
  void mark_as_launch() { role_ = "launch"; }

  // While the call runs a graph's node: where the node was made. Null at other times.
  void set_graph_node(const HostSite* made_at) { graph_node_ = made_at; }
  // In a graph, adds the sites of the node and of the graph's launch.
  void describe_graph(Finding& finding);

  // Not a failure, and not thrown: programs ask in a tight loop.
  void set_not_ready() { result_ = CudaError::kNotReady; }
  CudaError result() const { return result_; }

  // A finding that points at this call.
  Finding finding(FindingType type, Facts facts = {});
  void report(Finding finding);
  // Reports the finding, and throws CallFailed.
  [[noreturn]] void fail(CudaError error, Finding finding);
  [[noreturn]] void fail(CudaError error, FindingType type, Facts facts = {});

  void require_argument(bool is_valid, const char* argument);
  // What an output parameter points to. Fails the call if it is null.
  template <typename T>
  T& output(T* pointer, const char* argument) {
    require_argument(pointer != nullptr, argument);
    return *pointer;
  }

 private:
  const char* name_;
  HostThread& thread_;
  Region& region_;
  HostSite site_;
  const HostSite* graph_node_ = nullptr;
  const char* role_ = "call";
  CudaError result_ = CudaError::kSuccess;
};

}  // namespace warpbook::sim::runtime
