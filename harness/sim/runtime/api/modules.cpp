// The calls by which nvcc's host code registers device code, kernels and variables.
#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {
namespace {

CodeModule& module_of(void** handle) { return *reinterpret_cast<CodeModule*>(handle); }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chose these names.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const ProcessLock lock;
  const auto read = [wrapper] { return ptx::read_fat_binary(ptx::unwrap_fat_binary(wrapper)); };
  return reinterpret_cast<void**>(&instance().modules().add(read));
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

void __cudaUnregisterFatBinary(void** handle) {
  if (inside_runtime) return;
  const ProcessLock lock;
  instance().modules().remove(module_of(handle));
}

void __cudaRegisterFunction(void** handle, const char* stub, char*, const char* name, int, uint3*,
                            uint3*, dim3*, dim3*, int*) {
  const ProcessLock lock;
  instance().modules().add_kernel(module_of(handle), stub, name);
}

void __cudaRegisterVar(void** handle, char* symbol, char*, const char* name, int, std::size_t, int,
                       int) {
  const ProcessLock lock;
  module_of(handle).declare_variable(symbol, name);
}

void __cudaRegisterManagedVar(void** handle, void** pointer, char*, const char* name, int,
                              std::size_t, int, int) {
  const ProcessLock lock;
  module_of(handle).declare_managed_variable(pointer, name);
}

// Called before the host first uses a __managed__ variable.
char __cudaInitModule(void** handle) {
  const auto load = [&](ApiCall& call) { module_of(handle).on(call.device()); };
  return static_cast<char>(query(__func__, load) == cudaSuccess);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace warpbook::sim::runtime
