// Bitwise logic on registers and predicates, and shifts.
#include <algorithm>
#include <functional>

#include "sim/alu/families.h"

namespace warpbook::sim::alu {
namespace {

template <typename Combine, typename T>
T combine(T a, T b) {
  return Combine()(a, b);
}

template <typename Combine>
void combine_predicates(std::byte* registers, const Operands& operands, LaneMask active) {
  const LaneMask result =
      Combine()(mask_at(registers + operands.at[1]), mask_at(registers + operands.at[2]));
  store_mask(registers + operands.at[0], result, active);
}

template <typename T>
T invert(T a) {
  return ~a;
}

void invert_predicate(std::byte* registers, const Operands& operands, LaneMask active) {
  store_mask(registers + operands.at[0], ~mask_at(registers + operands.at[1]), active);
}

template <typename T>
T is_zero(u8 width, T a) {
  return (width == 16 ? a & 0xffff : a) == 0;
}

u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  const auto entry = [table](int row) { return -(table >> row & 1); };
  const auto choose = [](u32 bit, u32 set, u32 clear) { return (bit & set) | (~bit & clear); };
  const auto half = [&](int row) {
    return choose(b, choose(c, entry(row + 3), entry(row + 2)),
                  choose(c, entry(row + 1), entry(row)));
  };
  return choose(a, half(4), half(0));
}

template <typename T>
T shift_left(T a, u32 amount) {
  const T count = amount;
  return (a << (count & (kBitsOf<T> - 1))) & -T{count < kBitsOf<T>};
}

template <typename T>
Raw<T> shift_right(T a, u32 amount) {
  constexpr u32 kWidth = kBitsOf<Raw<T>>;
  if constexpr (std::is_signed_v<T>) {
    return std::make_signed_t<Raw<T>>{a} >> Raw<T>{std::min(amount, kWidth - 1)};
  } else {
    const Raw<T> count = amount;
    return (Raw<T>{a} >> (count & (kWidth - 1))) & -Raw<T>{count < kWidth};
  }
}

template <bool kLeft, bool kClamp>
u32 funnel_shift(u32 low, u32 high, u32 amount) {
  const u32 count = kClamp ? std::min(amount, 32U) : amount & 31;
  const u32 left = kLeft ? count : 32 - count;
  return shift_left(high, left) | shift_right(low, 32 - left);
}

template <typename Combine>
Operation select_combination(Form& form) {
  const Type type = form.take_type(kBitTypes | TypeSet{Type::kPred});
  const WarpFunction function =
      type == Type::kPred
          ? combine_predicates<Combine>
          : by_storage(type, vectorised<combine<Combine, u32>>, vectorised<combine<Combine, u64>>);
  return form.finish(function, type, 2, integer_cost(type));
}

Operation select_not(Form& form) {
  const Type type = form.take_type(kBitTypes | TypeSet{Type::kPred});
  const WarpFunction function =
      type == Type::kPred ? invert_predicate
                          : by_storage(type, vectorised<invert<u32>>, vectorised<invert<u64>>);
  return form.finish(function, type, 1, integer_cost(type));
}

Operation select_cnot(Form& form) {
  const Type type = form.take_type(kBitTypes);
  return form.finish(by_storage(type, lane_by_lane<is_zero<u32>>, lane_by_lane<is_zero<u64>>), type,
                     1, integer_cost(type), width_of(type));
}

Operation select_shl(Form& form) {
  const Type type = form.take_type(kBitTypes);
  return form.finish(by_storage(type, vectorised<shift_left<u32>>, vectorised<shift_left<u64>>),
                     {type, type, Type::kU32}, integer_cost(type));
}

Operation select_shr(Form& form) {
  const Type type = form.take_type(kBitTypes | kIntegerTypes);
  const auto choose = []<typename T>(T) -> WarpFunction { return vectorised<shift_right<T>>; };
  return form.finish(by_integer_type(type, choose), {type, type, Type::kU32}, integer_cost(type));
}

Operation select_shf(Form& form) {
  constexpr WarpFunction kShifts[2][2] = {
      {vectorised<funnel_shift<false, false>>, vectorised<funnel_shift<false, true>>},
      {vectorised<funnel_shift<true, false>>, vectorised<funnel_shift<true, true>>}};
  const WarpFunction function =
      kShifts[form.take_one({"r", "l"})][form.take_one({"wrap", "clamp"})];
  return form.finish(function, form.take_type({Type::kB32}), 3, {Unit::kInteger});
}

Operation select_lop3(Form& form) {
  return form.finish(vectorised<look_up>, form.take_type({Type::kB32}), 4, {Unit::kInteger});
}

}  // namespace

Family logic_family() {
  return {
      {"and", select_combination<std::bit_and<>>, {TaintFlow::kCopy, Operator::kAnd}},
      {"or", select_combination<std::bit_or<>>, {TaintFlow::kCopy, Operator::kOr}},
      {"xor", select_combination<std::bit_xor<>>, {TaintFlow::kMix}},
      {"not", select_not, {TaintFlow::kCopy}},
      {"cnot", select_cnot},
      {"lop3", select_lop3, {TaintFlow::kMix}},
      {"shl", select_shl, {TaintFlow::kCopy, Operator::kShiftLeft}},
      {"shr", select_shr, {TaintFlow::kCopy}},
      {"shf", select_shf, {TaintFlow::kCopy}},
  };
}

}  // namespace warpbook::sim::alu
