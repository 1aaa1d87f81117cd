#include "sim/runtime/modules.h"

#include <cxxabi.h>

#include <cstring>
#include <fstream>

#include "sim/ptx/fatbin.h"
#include "sim/runtime/call.h"

namespace warpbook::sim::runtime {
namespace {

// "scale<float>", of "void scale<float>(float*, int)".
std::string readable_kernel_name(const char* mangled) {
  if (std::strncmp(mangled, "_Z", 2) != 0) return mangled;
  const std::unique_ptr<char, void (*)(void*)> full(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  if (!full) return mangled;
  std::string name = full.get();
  int depth = 0;
  for (std::size_t at = name.size(); at-- > 0;) {
    depth += static_cast<int>(name[at] == ')') - static_cast<int>(name[at] == '(');
    if (depth != 0) continue;
    if (name[at] == '(') name.resize(at);
    break;
  }
  if (name.starts_with("void ")) name.erase(0, 5);
  const std::string anonymous = "(anonymous namespace)::";
  for (std::size_t at; (at = name.find(anonymous)) != std::string::npos;) {
    name.erase(at, anonymous.size());
  }
  return name;
}

void parse_module(CodeModule& module) {
  ptx::FatBinary binary = ptx::read_fat_binary(ptx::unwrap_fat_binary(module.wrapper));
  module.registers_per_thread = std::move(binary.registers_per_thread);
  module.code = std::make_shared<ptx::Module>(
      ptx::parse(find_ptx_of(module, state().process_options.debug_ptx).value_or(binary.ptx)));
}

const std::shared_ptr<CodeModule>& module_of(void** handle) {
  return state().modules.by_handle.at(handle);
}

}  // namespace

Allocation* KernelMemory::find(std::uint64_t address) {
  Buffer* const buffer = state().memory.find(address);
  if (buffer != nullptr) buffer->prepare_for_kernel(state().tracked_launch);
  return buffer;
}

bool KernelMemory::can_reach(int device, const Allocation& allocation) const {
  return allocation.device == device || static_cast<const Buffer&>(allocation).host_can_access() ||
         state().devices[device].reaches[allocation.device];
}

Allocation* KernelMemory::allocate(MemoryKind kind, int device, std::uint64_t size) {
  if (kind == MemoryKind::kManaged && managed_variables_loaded < managed_variables.size()) {
    return managed_variables[managed_variables_loaded++];
  }
  const bool on_heap = kind == MemoryKind::kHeap;
  const std::uint64_t limit = on_heap ? state().devices[device].limits[cudaLimitMallocHeapSize]
                                      : state().process_options.memory_limit();
  if (size > limit || state().memory.used(kind, device) > limit - size) return nullptr;
  Buffer* const buffer =
      state().memory.allocate(kind, on_heap ? Origin::kKernel : Origin::kModule, device, size);
  if (buffer == nullptr) return nullptr;
  buffer->prepare_for_kernel(state().tracked_launch);
  if (on_heap) buffer->allocated_at = current_call().site();
  if (kind == MemoryKind::kManaged) {
    managed_variables.push_back(buffer);
    ++managed_variables_loaded;
  }
  return buffer;
}

void KernelMemory::release(Allocation& allocation) {
  if (allocation.kind == MemoryKind::kManaged) return;  // The host still points to it.
  auto& buffer = static_cast<Buffer&>(allocation);
  state().region->hazards.forget(buffer);
  state().memory.release(buffer);
}

LoadedModule& CodeModule::on(int device) {
  if (loaded[device]) return *loaded[device];
  if (!code) parse_module(*this);
  // Loading writes initial values, but the managed variables may already be in use.
  std::vector<std::vector<std::byte>> values;
  for (const Buffer* variable : memory.managed_variables) {
    values.emplace_back(variable->bytes, variable->bytes + variable->size);
  }
  memory.managed_variables_loaded = 0;
  loaded[device] = std::make_unique<LoadedModule>(code, memory, device, h100());
  for (std::size_t at = 0; at < values.size(); ++at) {
    std::copy(values[at].begin(), values[at].end(), memory.managed_variables[at]->bytes);
  }
  for (const auto& [pointer, name] : managed_pointers) {
    const Allocation* const variable = loaded[device]->variable(name);
    if (variable == nullptr) continue;
    *pointer = variable->bytes;
    state().modules.symbols[variable->bytes] = state().modules.symbols[pointer];
  }
  return *loaded[device];
}

int Kernel::registers_per_thread() const {
  const auto entry = module->registers_per_thread.find(name);
  return entry == module->registers_per_thread.end() ? 0 : entry->second;
}

void Modules::unload(int device) {
  for (auto& [handle, module] : by_handle) module->loaded[device].reset();
  for (auto& [function, kernel] : kernels) kernel.attributes[device] = {};
}

std::optional<std::string> find_ptx_of(const CodeModule& module,
                                       const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    std::ifstream file(path);
    std::string text;
    if (!std::getline(file, text, '\0')) throw Unsupported("the unreadable debug PTX " + path);
    const auto has = [&](const std::string& name) { return text.find(name) != std::string::npos; };
    if (std::all_of(module.names.begin(), module.names.end(), has)) return text;
  }
  return std::nullopt;
}

Kernel& find_kernel(const void* function) {
  const auto entry = state().modules.kernels.find(function);
  if (entry == state().modules.kernels.end()) {
    fail(CUDART_VERSION >= 13000 ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction,
         call_finding("invalid-launch", "unknown-kernel"));
  }
  return entry->second;
}

Buffer& find_symbol(const void* symbol) {
  const auto entry = state().modules.symbols.find(symbol);
  if (entry == state().modules.symbols.end()) misuse(cudaErrorInvalidSymbol, "not-a-symbol");
  const Symbol& found = entry->second;
  Allocation* const variable = found.module->on(this_thread().device).variable(found.name);
  if (variable == nullptr) throw Unsupported("the variable " + found.name + ", which has no PTX");
  return static_cast<Buffer&>(*variable);
}

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chose these names.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const Lock lock;
  auto module = std::make_shared<CodeModule>();
  module->wrapper = wrapper;
  state().modules.by_handle[module.get()] = module;
  return reinterpret_cast<void**>(module.get());
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

void __cudaUnregisterFatBinary(void** handle) {
  if (inside_runtime) return;
  const Lock lock;
  Modules& modules = state().modules;
  const auto belongs = [module = module_of(handle)](const auto& entry) {
    return entry.second.module == module;
  };
  std::erase_if(modules.kernels, belongs);
  std::erase_if(modules.symbols, belongs);
  modules.by_handle.erase(handle);
}

void __cudaRegisterFunction(void** handle, const char* stub, char*, const char* name, int, uint3*,
                            uint3*, dim3*, dim3*, int*) {
  const Lock lock;
  module_of(handle)->names.emplace_back(name);
  state().modules.kernels[stub] = {module_of(handle), name, readable_kernel_name(name), {}};
}

void __cudaRegisterVar(void** handle, char* shadow, char*, const char* name, int, std::size_t, int,
                       int) {
  const Lock lock;
  module_of(handle)->names.emplace_back(name);
  state().modules.symbols[shadow] = {module_of(handle), name};
}

void __cudaRegisterManagedVar(void** handle, void** pointer, char*, const char* name, int,
                              std::size_t, int, int) {
  const Lock lock;
  module_of(handle)->names.emplace_back(name);
  module_of(handle)->managed_pointers[pointer] = name;
  state().modules.symbols[pointer] = {module_of(handle), name};
}

// Called before the host first uses a __managed__ variable.
char __cudaInitModule(void** handle) {
  return static_cast<char>(query(__func__, [&] { module_of(handle)->on(this_thread().device); }) ==
                           cudaSuccess);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace warpbook::sim::runtime
