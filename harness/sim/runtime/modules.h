// The device code and variables that nvcc's host code registers. They load on first use.
#pragma once

#include <list>

#include "sim/execute/launch.h"
#include "sim/runtime/buffer.h"
#include "sim/runtime/options.h"
#include "sim/runtime/rehearsal.h"

namespace warpbook::sim::runtime {

// The address space as kernels see it.
class KernelMemory : public DeviceMemory {
 public:
  Allocation* find(std::uint64_t address) override;
  bool can_reach(int device, const Allocation& allocation) const override;
  Allocation* allocate(MemoryKind kind, int device, std::uint64_t size) override;
  void release(Allocation& allocation) override;

  // A module's __managed__ variables exist once, however many devices load it.
  std::vector<Buffer*> managed_variables;
  std::size_t managed_variables_loaded = 0;
};

struct CodeModule {
  const void* wrapper = nullptr;
  std::vector<std::string> names;                  // Of its kernels and variables.
  std::map<void**, std::string> managed_pointers;  // Through which the host reaches those.
  std::shared_ptr<const ptx::Module> code;
  std::map<std::string, int> registers_per_thread;
  KernelMemory memory;
  std::array<std::unique_ptr<LoadedModule>, kMaxDevices> loaded;
  Rehearsals rehearsals;

  LoadedModule& on(int device);
};

struct Kernel {
  struct Attributes {
    std::optional<int> max_dynamic_shared_bytes;
    int preferred_carveout = -1;
  };

  std::shared_ptr<CodeModule> module;
  std::string name;  // Mangled.
  std::string readable_name;
  std::array<Attributes, kMaxDevices> attributes;

  const KernelInfo& info(int device) const { return module->on(device).kernel(name); }
  int registers_per_thread() const;  // Once loaded; 0 if unknown.
};

struct Symbol {
  std::shared_ptr<CodeModule> module;
  std::string name;
};

struct Modules {
  std::map<const void*, std::shared_ptr<CodeModule>> by_handle;
  std::map<const void*, Kernel> kernels;  // By the address of the host's stub.
  std::map<const void*, Symbol> symbols;  // By the address of the host's shadow.

  // Variables get their initial values again when the device is next used.
  void unload(int device);
};

// The text of the first of these PTX files that has all of the module's names.
std::optional<std::string> find_ptx_of(const CodeModule& module,
                                       const std::vector<std::string>& paths);

// These fail the current call for an address that nobody registered.
Kernel& find_kernel(const void* function);
Buffer& find_symbol(const void* symbol);  // On the current device.

}  // namespace warpbook::sim::runtime
