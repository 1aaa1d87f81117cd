// Checks launches against the limits of the kernel and the current device, and queues them.
#pragma once

#include "sim/runtime/kernels/kernel_runner.h"

namespace warpbook::sim::runtime {

struct LaunchConfig {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes = 0;  // Dynamic.
  Handle stream = kLegacyStream;
  bool cooperative = false;
  std::optional<Dim3> cluster = {};
};

// What a graph's kernel node gives back to the program.
struct KernelCall {
  const void* stub = nullptr;
  LaunchConfig config;
  std::vector<std::byte> parameters;
  std::vector<void*> arguments;  // Into `parameters`.
};

class Launcher {
 public:
  // CUDA 13 changed some errors, so the version of the program's toolkit matters.
  Launcher(int cuda_version, Devices& devices, Modules& modules, Streams& streams,
           KernelRunner& runner)
      : has_cuda_13_errors_(cuda_version >= 13000),
        devices_(devices),
        modules_(modules),
        streams_(streams),
        runner_(runner) {}

  // Fails the call if no module has the kernel.
  Kernel& kernel(ApiCall& call, const void* stub);
  // `arguments` points to each of the kernel's parameters.
  void launch(ApiCall& call, const void* stub, const LaunchConfig& config, void** arguments);
  // For a graph. The task's parameters are a std::shared_ptr<KernelCall>.
  Task node(ApiCall& call, const void* stub, const LaunchConfig& config, void** arguments);

  // The most threads that a block can have, given the kernel's registers and launch bounds.
  int max_block_threads(const Kernel& kernel, int device);
  int max_dynamic_shared_bytes(const Kernel& kernel, int device);
  // How many blocks fit on one SM at once.
  int resident_blocks(const Kernel& kernel, int device, int threads, std::size_t dynamic_bytes);
  // In blocks.
  static unsigned max_cluster_size(const Kernel& kernel, int device);
  // The shape that the kernel or the launch asks for. Fails the call if it cannot be launched.
  std::optional<Dim3> cluster_of(ApiCall& call, const Kernel& kernel, const LaunchConfig& config);

 private:
  void validate(ApiCall& call, const Kernel& kernel, const LaunchConfig& config);

  bool has_cuda_13_errors_;
  Devices& devices_;
  Modules& modules_;
  Streams& streams_;
  KernelRunner& runner_;
};

}  // namespace warpbook::sim::runtime
