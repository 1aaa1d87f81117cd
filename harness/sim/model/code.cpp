#include "sim/model/code.h"

#include "sim/model/values.h"

namespace warpbook::sim::model {
namespace {

// A loop that the front end unrolled four times, ptxas unrolls four times more, which leaves a
// quarter of its counting, test and branch.
void unroll_counted_loops(std::vector<Step>& steps) {
  for (std::size_t pc = 2; pc < steps.size(); ++pc) {
    const InstructionInfo& count = steps[pc - 2].info;
    if (!steps[pc].info.is(Unit::kBranch) || count.computes != Operator::kAdd) continue;
    if (count.writes.empty() || count.writes != count.reads) continue;
    const auto stride = static_cast<std::int32_t>(count.inputs.back().integer.value_or(0));
    if (stride != 4 && stride != -4) continue;
    for (std::size_t k = pc - 2; k <= pc; ++k) steps[k].issues /= 4;
  }
}

Value address_of(const InstructionInfo& info, const std::vector<Value>& values) {
  return info.address_base == kNoValue ? Value{} : values[info.address_base];
}

// An address that steps through a loop of known length is fixed too, once that loop is unrolled.
void describe_addresses(const std::vector<Value>& values, std::vector<Step>& steps) {
  bool in_fixed_loop = false;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    const InstructionInfo& info = step->info;
    // Besides its label, a conditional branch reads its condition.
    if (info.is(Unit::kBranch) && info.reads.size() > 1) {
      in_fixed_loop = values[info.reads.back()].variation == Variation::kCounter;
    }
    const Value address = address_of(info, values);
    step->fixed_address =
        address.variation <= (in_fixed_loop ? Variation::kCounter : Variation::kFixed);
    step->base_alignment = 1 << address.zero_bits;
  }
}

AtomicForm atomic_form(const InstructionInfo& info, bool uniform_address, bool result_read) {
  using enum AtomicOperation;
  const MemoryForm& form = *info.memory;
  if (form.atomic == kCompareAndSwap) return AtomicForm::kCompareAndSwap;
  if (form.atomic == kExchange) return result_read ? AtomicForm::kPlain : AtomicForm::kRelease;
  const bool is_integer =
      form.element == ElementKind::kUnsigned || form.element == ElementKind::kSigned;
  if (!is_integer || form.element_bytes != 4) return AtomicForm::kRetryLoop;
  if (uniform_address && form.atomic != kIncrement && form.atomic != kDecrement) {
    return AtomicForm::kMerged;
  }
  const bool adds_one = form.atomic == kAdd && info.inputs.back().integer == 1U;
  return adds_one && !result_read ? AtomicForm::kIncrement : AtomicForm::kPlain;
}

}  // namespace

Code::Code(const LaunchInfo& launch)
    : steps(launch.instructions.begin(), launch.instructions.end()),
      value_count(launch.values.size()) {
  const std::vector<Value> values = infer_values(launch);
  describe_addresses(values, steps);
  unroll_counted_loops(steps);

  std::vector<char> is_read(value_count);
  for (const InstructionInfo& info : launch.instructions) {
    for (const ValueId value : info.reads) is_read[value] = 1;
  }
  for (Step& step : steps) {
    if (step.info.is(AccessKind::kAtomic)) {
      const bool result_read = !step.results.empty() && is_read[step.results.front()] != 0;
      const bool uniform = address_of(step.info, values).variation != Variation::kVarying;
      step.atomic = atomic_form(step.info, uniform, result_read);
      if (!result_read) step.results = {};
    }
    is_pipelined |= step.info.product || issues_work(step.info);
    may_lock |= step.info.is(Unit::kFence) || step.atomic == AtomicForm::kRelease;
  }
}

}  // namespace warpbook::sim::model
