#include "sim/runtime/kernels/code_module.h"

#include <fstream>

namespace warpbook::sim::runtime {

Allocation* CodeModule::ModuleMemory::allocate(MemoryKind kind, int device, std::uint64_t size) {
  if (kind != MemoryKind::kManaged) return memory_.allocate(kind, device, size);
  if (next_managed == managed.size()) {
    Allocation* const variable = memory_.allocate(kind, device, size);
    if (variable == nullptr) return nullptr;
    managed.push_back(variable);
  }
  return managed[next_managed++];
}

void CodeModule::ModuleMemory::release(Allocation& allocation) {
  // The host still points to a __managed__ variable.
  if (allocation.kind != MemoryKind::kManaged) memory_.release(allocation);
}

void CodeModule::declare_variable(const void* symbol, const std::string& name) {
  names_.push_back(name);
  symbols_[symbol] = name;
}

void CodeModule::declare_managed_variable(void** pointer, const std::string& name) {
  declare_variable(pointer, name);
  managed_pointers_.push_back(pointer);
}

std::optional<std::string> CodeModule::find_ptx(const std::vector<std::string>& paths) const {
  for (const std::string& path : paths) {
    std::ifstream file(path);
    std::string text;
    if (!std::getline(file, text, '\0')) throw InternalError("cannot read the PTX file " + path);
    const auto has = [&](const std::string& name) { return text.find(name) != std::string::npos; };
    if (std::all_of(names_.begin(), names_.end(), has)) return text;
  }
  return std::nullopt;
}

void CodeModule::parse() {
  ptx::FatBinary binary = read_();
  registers_per_thread_ = std::move(binary.registers_per_thread);
  const std::optional<std::string> unoptimised = find_ptx(options_.debug_ptx);
  // Unoptimised code makes calls that the machine code has turned into loops.
  if (!unoptimised) frame_sizes_ = std::move(binary.frame_sizes);
  code_ = std::make_shared<ptx::Module>(ptx::parse(unoptimised.value_or(binary.ptx)));
}

LoadedModule& CodeModule::on(int device) {
  std::unique_ptr<LoadedModule>& loaded = loaded_[device];
  if (loaded) return *loaded;
  if (!code_) parse();
  // Loading writes initial values, but the managed variables may already be in use.
  std::vector<std::vector<std::byte>> values;
  values.reserve(memory_.managed.size());
  for (const Allocation* variable : memory_.managed) {
    values.emplace_back(variable->bytes, variable->bytes + variable->size);
  }
  memory_.next_managed = 0;
  loaded = std::make_unique<LoadedModule>(code_, memory_, device, gpu_);
  for (std::size_t at = 0; at < values.size(); ++at) {
    std::copy(values[at].begin(), values[at].end(), memory_.managed[at]->bytes);
  }
  for (void** pointer : managed_pointers_) {
    const std::string& name = symbols_.at(pointer);
    const Allocation* const variable = loaded->variable(name);
    if (variable == nullptr) continue;
    *pointer = variable->bytes;
    symbols_[variable->bytes] = name;
  }
  return *loaded;
}

Buffer* CodeModule::variable(const void* symbol, int device) {
  const auto entry = symbols_.find(symbol);
  if (entry == symbols_.end()) return nullptr;
  Allocation* const found = on(device).variable(entry->second);
  if (found == nullptr) throw Unsupported("the variable " + entry->second + ", which has no PTX");
  return static_cast<Buffer*>(found);
}

int CodeModule::registers_per_thread(const std::string& kernel) const {
  const auto entry = registers_per_thread_.find(kernel);
  return entry == registers_per_thread_.end() ? 0 : entry->second;
}

const std::set<std::string>& CodeModule::callees(const std::string& kernel) {
  const auto [entry, is_new] = callees_.try_emplace(kernel);
  std::vector<std::string> unvisited;
  if (is_new) unvisited.push_back(kernel);
  while (!unvisited.empty()) {
    const std::string caller = std::move(unvisited.back());
    unvisited.pop_back();
    for (const ptx::Function& function : code_->functions) {
      if (function.name != caller) continue;
      for (const ptx::Instruction& instruction : function.body) {
        if (instruction.opcode != "call") continue;
        for (const ptx::Operand& operand : instruction.operands) {
          if (entry->second.insert(operand.name).second) unvisited.push_back(operand.name);
        }
      }
    }
  }
  return entry->second;
}

std::vector<Finding> CodeModule::run_unoptimised(const Launch& launch, int device) {
  if (!unoptimised_code_) {
    unoptimised_code_.emplace();  // Stays null if parsing throws.
    if (const auto text = find_ptx(options_.rehearsal_ptx))
      unoptimised_code_ = parse_for_pre_run(*text);
  }
  if (!*unoptimised_code_) return {};
  std::vector<Finding> findings =
      run_on_copies(*unoptimised_code_, on(device), launch, memory_.all(), device, gpu_);
  for (Finding& finding : findings) finding.facts.set(fact::kUnoptimised);
  return findings;
}

std::vector<Finding> CodeModule::run_reversed(Launch launch, int device) {
  LoadedModule& real = on(device);
  if (!may_use_locks(*code_, launch.kernel)) return {};
  launch.reverses_order = true;
  std::vector<Finding> findings = run_on_copies(code_, real, launch, memory_.all(), device, gpu_);
  std::erase_if(findings,
                [](const Finding& finding) { return kind_of(finding.type) != FindingKind::kRace; });
  return findings;
}

std::vector<Finding> CodeModule::pre_run(const Launch& launch, int device) {
  constexpr std::size_t kMaxPreRuns = 64;
  constexpr std::uint64_t kMaxThreads = 1 << 18;
  if (pre_run_launches_.size() >= kMaxPreRuns ||
      launch.grid.count() > kMaxThreads / launch.block.count() ||
      !pre_run_launches_.emplace(launch.kernel, launch.grid.count(), launch.block.count()).second) {
    return {};
  }
  try {
    std::vector<Finding> findings = run_reversed(launch, device);
    return findings.empty() ? run_unoptimised(launch, device) : findings;
  } catch (const Unsupported&) {
    return {};  // The real launch is checked all the same.
  }
}

}  // namespace warpbook::sim::runtime
