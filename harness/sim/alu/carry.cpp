// Extended precision: additions that read or write the carry flag.
#include "sim/alu/families.h"
#include "sim/alu/wide_integer.h"

namespace warpbook::sim::alu {
namespace {

struct Chain {
  enum Step : u8 { kAdd, kSubtract, kMultiplyLow, kMultiplyHigh };
  Step step;
  bool is_signed;
  bool reads_carry;
  bool writes_carry;
};

// As on the GPU, a subtraction adds the complement, so a set flag means that it did not borrow.
template <typename T>
std::pair<T, bool> add_in_chain(Chain chain, T a, T b, bool carry) {
  const bool subtracts = chain.step == Chain::kSubtract;
  const T carried = chain.reads_carry ? carry : subtracts;
  const Doubled<T> sum = Doubled<T>{a} + (subtracts ? ~b : b) + carried;
  return {static_cast<T>(sum), chain.writes_carry ? sum >> kBitsOf<T> != 0 : carry};
}

template <typename T>
std::pair<T, bool> multiply_in_chain(Chain chain, T a, T b, T c, bool carry) {
  const T high = chain.is_signed ? multiply_high<std::make_signed_t<T>>(a, b) : multiply_high(a, b);
  return add_in_chain<T>(chain, chain.step == Chain::kMultiplyHigh ? high : a * b, c, carry);
}

// A step that starts a chain must not seem to use the flag, which may never have been set.
template <typename T>
std::pair<T, bool> start_adding(Chain chain, T a, T b) {
  return add_in_chain(chain, a, b, false);
}

template <typename T>
std::pair<T, bool> start_multiplying(Chain chain, T a, T b, T c) {
  return multiply_in_chain(chain, a, b, c, false);
}

template <typename T>
WarpFunction chain_function(Chain chain) {
  if (chain.step >= Chain::kMultiplyLow) {
    return chain.reads_carry ? lane_by_lane<multiply_in_chain<T>>
                             : lane_by_lane<start_multiplying<T>>;
  }
  return chain.reads_carry ? lane_by_lane<add_in_chain<T>> : lane_by_lane<start_adding<T>>;
}

bool sets_carry(const Form& form) { return form.instruction().has("cc"); }

Operation select_carry(Form& form) {
  const bool reads = form.is("addc") || form.is("subc") || form.is("madc");
  const bool writes = form.take("cc");
  const Type type = form.take_type(kWordTypes | kLongTypes);
  const bool multiplies = form.is("mad") || form.is("madc");
  Chain chain{Chain::kAdd, is_signed(type), reads, writes};
  if (form.is("sub") || form.is("subc")) chain.step = Chain::kSubtract;
  if (multiplies) {
    chain.step = form.take_one({"lo", "hi"}) == 0 ? Chain::kMultiplyLow : Chain::kMultiplyHigh;
  }
  if (chain.step == Chain::kMultiplyHigh) form.traits = {};
  Operation operation = form.finish(
      by_storage(type, chain_function<u32>(chain), chain_function<u64>(chain)), type,
      multiplies ? 3 : 2, form.is("add") ? Unit::kInteger : integer_cost(type), pack_mode(chain));
  const Slot flag{nullptr, Storage::kPredicate, "pred"};
  operation.slots.insert(operation.slots.begin() + 1, flag);
  operation.destinations = 2;
  if (reads) operation.slots.push_back(flag);
  return operation;
}

}  // namespace

Family carry_family() {
  return {
      {"add", select_carry, {TaintFlow::kOpaque, Operator::kAdd}, sets_carry},
      {"sub", select_carry, {TaintFlow::kOpaque, Operator::kSubtract}, sets_carry},
      {"mad", select_carry, {TaintFlow::kOpaque, Operator::kMultiplyAdd}, sets_carry},
      {"addc", select_carry},
      {"subc", select_carry},
      {"madc", select_carry},
  };
}

}  // namespace warpbook::sim::alu
