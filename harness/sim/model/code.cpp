#include "sim/model/code.h"

#include <algorithm>
#include <unordered_map>

#include "sim/model/values.h"

namespace warpbook::sim::model {
namespace {

using Kind = ptx::Operand::Kind;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool has_any(const ptx::Instruction& instruction, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(instruction.modifiers,
                             [&](const std::string& word) { return is_one_of(word, words); });
}

Role role_of(const InstructionInfo& info) {
  const ptx::Instruction& source = *info.source;
  const std::string& opcode = source.opcode;
  if (info.is_arithmetic) return Role::kArithmetic;
  if (is_one_of(opcode, {"ld", "ldu", "st"})) {
    if (has_any(source, {"param"})) return Role::kArithmetic;
    return opcode == "st" ? Role::kStore : Role::kLoad;
  }
  if (is_one_of(opcode, {"atom", "red"})) return Role::kAtomic;
  if (is_one_of(opcode, {"tex", "tld4"})) return Role::kTexture;
  if (is_one_of(opcode, {"bra", "brx"})) return Role::kBranch;
  if (is_one_of(opcode, {"bar", "barrier"}) && !has_any(source, {"warp"})) return Role::kBarrier;
  if (is_one_of(opcode, {"membar", "fence"})) return Role::kFence;
  if (is_one_of(opcode, {"shfl", "match", "redux"})) return Role::kShuffle;
  return is_one_of(opcode, {"mov", "cvta"}) ? Role::kArithmetic : Role::kOther;
}

double issues_of(const InstructionInfo& info, Role role) {
  const ptx::Instruction& source = *info.source;
  if (role != Role::kArithmetic) return std::max(1, info.machine_instructions);
  if (is_one_of(source.opcode, {"mov", "cvta", "ld", "st"})) return 0;
  // Address arithmetic: a widening multiply and a 64-bit add become one instruction.
  if (source.opcode == "mul" && has_any(source, {"wide"})) return 0;
  if (source.opcode == "add" && has_any(source, {"s64", "u64"})) return 1;
  // Float instructions take these as modifiers of an operand.
  if (is_one_of(source.opcode, {"neg", "abs"}) && has_any(source, {"f32", "f64"})) return 0;
  // An exact division or root also tests for the cases that need its slow path.
  const bool refined = info.unit == alu::Unit::kFloat && info.machine_instructions > 4;
  return info.machine_instructions * (refined ? 1.4 : 1);
}

alu::Unit unit_of(const InstructionInfo& info) {
  const ptx::Instruction& source = *info.source;
  // Of the conversions, only rounding to a whole number and the 64-bit ones are slow.
  const bool quick =
      source.opcode == "cvt" && !has_any(source, {"rni", "rzi", "rmi", "rpi", "f64", "s64", "u64"});
  return quick ? alu::Unit::kInteger : info.unit;
}

class Registers {
 public:
  int number(const std::string& name) {
    const auto [entry, added] = numbers_.try_emplace(name, static_cast<int>(values.size()));
    if (added) values.push_back(Value::of_name(name));
    return entry->second;
  }

  void collect(const ptx::Operand& operand, std::vector<int>& into) {
    if (!operand.name.empty() && operand.name != "_") into.push_back(number(operand.name));
    for (const ptx::Operand& item : operand.items) collect(item, into);
  }

  std::vector<Value> values;

 private:
  std::unordered_map<std::string_view, int> numbers_;
};

Step read_step(const InstructionInfo& info, Registers& registers) {
  Step step;
  step.starts_block = info.starts_basic_block;
  if (info.source == nullptr) return step;
  const ptx::Instruction& source = *info.source;
  step.role = role_of(info);
  step.unit = unit_of(info);
  step.issues = issues_of(info, step.role);
  step.read_only = step.role == Role::kTexture || has_any(source, {"nc", "const"});
  const bool has_result = step.role != Role::kBranch && source.opcode != "call" &&
                          (!source.opcode.starts_with("bar") || has_any(source, {"red"}));
  for (const ptx::Operand& operand : source.operands) {
    const bool is_address = operand.kind == Kind::kAddress;
    const bool is_result = has_result && !is_address && &operand == &source.operands.front();
    registers.collect(operand, is_result ? step.writes : step.reads);
    if (is_address && !operand.name.empty()) {
      step.address_base = registers.number(operand.name);
      step.address_offset = operand.offset;
    }
  }
  if (source.guard) registers.collect(*source.guard, step.reads);
  return step;
}

// A loop that the front end unrolled four times, ptxas unrolls four times more, which leaves a
// quarter of its counting, test and branch.
void unroll_counted_loops(std::span<const InstructionInfo> instructions, std::vector<Step>& steps) {
  for (std::size_t pc = 2; pc < steps.size(); ++pc) {
    const Step& count = steps[pc - 2];
    if (steps[pc].role != Role::kBranch || count.writes.empty() || count.writes != count.reads)
      continue;
    const ptx::Instruction& source = *instructions[pc - 2].source;
    const auto stride = static_cast<std::int32_t>(source.operands.back().bits);
    if (source.opcode != "add" || (stride != 4 && stride != -4)) continue;
    for (std::size_t k = pc - 2; k <= pc; ++k) steps[k].issues /= 4;
  }
}

// An address that steps through a loop of known length is fixed too, once that loop is unrolled.
void describe_addresses(const std::vector<Value>& values, std::vector<Step>& steps) {
  bool in_fixed_loop = false;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (step->role == Role::kBranch && step->reads.size() > 1) {
      in_fixed_loop = values[step->reads.back()].variation == Variation::kCounter;
    }
    const Value address = step->address_base < 0 ? Value{} : values[step->address_base];
    step->fixed_address =
        address.variation <= (in_fixed_loop ? Variation::kCounter : Variation::kFixed);
    step->base_alignment = 1 << address.zero_bits;
  }
}

AtomicForm atomic_form(const ptx::Instruction& source, bool uniform_address, bool result_read) {
  if (has_any(source, {"cas"})) return AtomicForm::kCompareAndSwap;
  if (has_any(source, {"exch"})) return result_read ? AtomicForm::kPlain : AtomicForm::kRelease;
  if (!has_any(source, {"u32", "s32", "b32"})) return AtomicForm::kRetryLoop;
  if (uniform_address && !has_any(source, {"inc", "dec"})) return AtomicForm::kMerged;
  const ptx::Operand& value = source.operands.back();
  const bool adds_one = has_any(source, {"add"}) && value.kind == Kind::kInteger && value.bits == 1;
  return adds_one && !result_read ? AtomicForm::kIncrement : AtomicForm::kPlain;
}

}  // namespace

Code::Code(std::span<const InstructionInfo> instructions) {
  Registers names;
  steps.reserve(instructions.size());
  for (const InstructionInfo& info : instructions) steps.push_back(read_step(info, names));
  registers = static_cast<int>(names.values.size());
  infer_values(instructions, steps, names.values);
  describe_addresses(names.values, steps);
  unroll_counted_loops(instructions, steps);

  std::vector<char> is_read(registers);
  for (const Step& step : steps) {
    for (const int source : step.reads) is_read[source] = 1;
  }
  for (std::size_t pc = 0; pc < steps.size(); ++pc) {
    Step& step = steps[pc];
    if (step.role == Role::kAtomic) {
      const bool result_read = !step.writes.empty() && is_read[step.writes.front()] != 0;
      const bool uniform =
          step.address_base < 0 || names.values[step.address_base].variation != Variation::kVarying;
      step.atomic = atomic_form(*instructions[pc].source, uniform, result_read);
      step.float_atomic = has_any(*instructions[pc].source, {"f32", "f64", "f16", "f16x2"});
      if (!result_read) step.writes.clear();
    }
    may_lock |= step.role == Role::kFence || step.atomic == AtomicForm::kRelease;
  }
}

}  // namespace warpbook::sim::model
