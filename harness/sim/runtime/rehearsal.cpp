#include "sim/runtime/rehearsal.h"

#include <algorithm>
#include <cstring>

#include "sim/checkers/races.h"
#include "sim/runtime/state.h"

namespace warpbook::sim::runtime {
namespace {

constexpr std::size_t kMostRehearsals = 64;
constexpr std::uint64_t kMostThreads = 1 << 18;
constexpr std::uint64_t kMostBytes = 16 << 20;
constexpr std::uint64_t kInstructions = 400'000;

// Copies each buffer when the kernel first reaches for it.
class ScratchMemory : public DeviceMemory {
 public:
  ~ScratchMemory() override {
    for (Allocation* variable : variables_) real_.release(*variable);
  }

  Allocation* find(std::uint64_t address) override {
    const Allocation* const original = real_.find(address);
    if (original == nullptr) return nullptr;
    const auto [entry, is_new] = copies_.try_emplace(original->id);
    Copy& copy = entry->second;
    if (!is_new) return &copy.allocation;
    copy.original = original;
    copy.allocation = *original;
    if (original->freed) return &copy.allocation;
    spend(original->size);
    copy.bytes.assign(original->bytes, original->bytes + original->size);
    copy.allocation.bytes = copy.bytes.data();
    if (original->defined != nullptr) {
      copy.defined.assign(original->defined, original->defined + original->size);
      copy.allocation.defined = copy.defined.data();
    }
    return &copy.allocation;
  }

  bool can_reach(int device, const Allocation& allocation) const override {
    return real_.can_reach(device, *copies_.at(allocation.id).original);
  }

  Allocation* allocate(MemoryKind kind, int device, std::uint64_t size) override {
    if (kind == MemoryKind::kHeap) throw Unsupported("the heap in a rehearsal");
    spend(size);
    if (kind == MemoryKind::kManaged) kind = MemoryKind::kVariable;
    Allocation* const variable = real_.allocate(kind, device, size);
    if (variable != nullptr) variables_.push_back(variable);
    return variable;
  }

  void release(Allocation&) override { throw Unsupported("the heap in a rehearsal"); }

 private:
  struct Copy {
    const Allocation* original = nullptr;
    Allocation allocation;
    std::vector<std::byte> bytes;
    std::vector<std::uint8_t> defined;
  };

  void spend(std::uint64_t bytes) {
    spent_ += bytes;
    if (spent_ > kMostBytes) throw Unsupported("so much memory in a rehearsal");
  }

  KernelMemory real_;
  std::map<std::uint32_t, Copy> copies_;
  std::vector<Allocation*> variables_;
  std::uint64_t spent_ = 0;
};

// Function pointers in memory are those of the optimised code.
bool calls_through_pointers(const ptx::Function& function) {
  return std::ranges::any_of(function.body, [](const ptx::Instruction& instruction) {
    return instruction.opcode == "call" &&
           std::ranges::any_of(instruction.operands, [](const ptx::Operand& operand) {
             return operand.kind == ptx::Operand::Kind::kName && operand.name.starts_with('%');
           });
  });
}

std::shared_ptr<const ptx::Module> load_code(const CodeModule& module) {
  const auto text = find_ptx_of(module, state().process_options.rehearsal_ptx);
  if (!text) return nullptr;
  auto code = std::make_shared<ptx::Module>(ptx::parse(*text));
  return std::ranges::any_of(code->functions, calls_through_pointers) ? nullptr : code;
}

void copy_variables(const ptx::Module& code, LoadedModule& from, LoadedModule& to) {
  for (const ptx::Variable& variable : code.variables) {
    // The compiler's own constants are numbered differently in the two builds.
    if (variable.name.starts_with('$') || variable.name.starts_with("__unnamed")) continue;
    const Allocation* const source = from.variable(variable.name);
    const Allocation* const target = to.variable(variable.name);
    if (source != nullptr && target != nullptr && source->size == target->size) {
      std::memcpy(target->bytes, source->bytes, source->size);
    }
  }
}

// Running out of time or stack says nothing about the optimised code.
bool carries_over(const Finding& finding) {
  return !finding.is_note && finding.kind != "hang" && finding.kind != "stack-overflow" &&
         finding.kind != "output-flood";
}

}  // namespace

std::vector<Finding> Rehearsals::run(CodeModule& module, const Launch& launch, int device) {
  if (state().process_options.rehearsal_ptx.empty() || done_.size() >= kMostRehearsals ||
      launch.grid.count() > kMostThreads / launch.block.count() ||
      !done_.emplace(launch.kernel, launch.grid.count(), launch.block.count()).second) {
    return {};
  }
  FindingLog log;
  try {
    if (!code_) {
      code_.emplace();  // Stays null if loading fails.
      code_ = load_code(module);
    }
    if (!*code_) return {};
    ScratchMemory memory;
    LoadedModule unoptimised(*code_, memory, device, h100());
    copy_variables(**code_, module.on(device), unoptimised);
    const auto races = make_race_checker(log);
    Launch trial = launch;
    trial.observers = {races.get()};
    trial.print = [](std::string_view) {};
    trial.sample_above = trial.sample_instructions = kInstructions;
    trial.instruction_budget = 4 * kInstructions;
    unoptimised.run(trial, log);
  } catch (const std::runtime_error&) {
    return {};  // The real launch is checked all the same.
  }
  std::vector<Finding> findings = log.take();
  std::erase_if(findings, [](const Finding& finding) { return !carries_over(finding); });
  for (Finding& finding : findings) finding.facts["unoptimised"] = 1;
  return findings;
}

}  // namespace warpbook::sim::runtime
