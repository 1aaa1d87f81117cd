#include "sim/runtime/kernels/modules.h"

#include "protocol/demangle.h"

namespace warpbook::sim::runtime {
namespace {

// "scale<float>", of "void scale<float>(float*, int)".
std::string readable_kernel_name(const std::string& mangled) {
  std::string name = demangled(mangled);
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

}  // namespace

CodeModule& Modules::add(CodeModule::Reader read) {
  return *modules_.emplace_back(
      std::make_shared<CodeModule>(std::move(read), options_, gpu_, memory_));
}

void Modules::add_kernel(CodeModule& module, const void* stub, const std::string& name) {
  module.declare_kernel(name);
  kernels_[stub] = {module.shared_from_this(), name, readable_kernel_name(name), {}};
}

void Modules::remove(const CodeModule& module) {
  std::erase_if(kernels_, [&](const auto& entry) { return entry.second.module.get() == &module; });
  std::erase_if(modules_, [&](const auto& owned) { return owned.get() == &module; });
}

Kernel* Modules::find_kernel(const void* stub) {
  const auto entry = kernels_.find(stub);
  return entry == kernels_.end() ? nullptr : &entry->second;
}

Buffer& Modules::variable(ApiCall& call, const void* symbol) {
  // Newest first: as with kernels, the last module to register an address has it.
  for (auto module = modules_.rbegin(); module != modules_.rend(); ++module) {
    if (Buffer* const found = (*module)->variable(symbol, call.device())) return *found;
  }
  call.fail(CudaError::kInvalidSymbol, FindingType::kInvalidApiNotASymbol);
}

void Modules::reset_device(int device) {
  for (const auto& module : modules_) module->unload(device);
  for (auto& [stub, kernel] : kernels_) kernel.attributes[device] = {};
}

}  // namespace warpbook::sim::runtime
