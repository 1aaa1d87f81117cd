// Every module that the program has registered, and its kernels.
#pragma once

#include "sim/runtime/kernels/code_module.h"

namespace warpbook::sim::runtime {

struct Kernel {
  // What cudaFuncSetAttribute has set.
  struct Attributes {
    std::optional<int> max_dynamic_shared_bytes;
    int preferred_carveout = -1;
    Dim3 required_cluster{0, 0, 0};
    bool allows_large_clusters = false;  // Larger than every GPU with clusters can run.
  };

  std::shared_ptr<CodeModule> module;  // Shared with the graphs that launch it.
  std::string name;                    // Mangled.
  std::string readable_name;
  std::array<Attributes, kMaxDevices> attributes;

  const KernelInfo& info(int device) const { return module->on(device).kernel(name); }
  int registers_per_thread() const { return module->registers_per_thread(name); }
};

class Modules {
 public:
  Modules(const Options& options, const GpuSpec& gpu, Memory& memory)
      : options_(options), gpu_(gpu), memory_(memory) {}

  CodeModule& add(CodeModule::Reader read);
  // `stub` is the host address by which the program names the kernel.
  void add_kernel(CodeModule& module, const void* stub, const std::string& name);
  void remove(const CodeModule& module);

  Kernel* find_kernel(const void* stub);  // Null if unknown.
  // On the current device. Fails the call for an unknown symbol.
  Buffer& variable(ApiCall& call, const void* symbol);

  // Variables get their initial values again when the device is next used.
  void reset_device(int device);

 private:
  const Options& options_;
  const GpuSpec& gpu_;
  Memory& memory_;
  std::vector<std::shared_ptr<CodeModule>> modules_;
  std::map<const void*, Kernel> kernels_;
};

}  // namespace warpbook::sim::runtime
