// Integer arithmetic. Where the low bits of a result depend only on the low bits of its operands,
// the 16-bit and signed forms share the unsigned 32- or 64-bit loop.
#include <algorithm>
#include <limits>

#include "sim/alu/families.h"
#include "sim/alu/wide_integer.h"

namespace warpbook::sim::alu {
namespace {

// clang-format off
template <typename T> T add(T a, T b) { return a + b; }
template <typename T> T subtract(T a, T b) { return a - b; }
template <typename T> T negate(T a) { return -a; }
template <typename T> T multiply(T a, T b) { return a * b; }
template <typename T> T multiply_add(T a, T b, T c) { return a * b + c; }
template <typename T> T minimum(T a, T b) { return a < b ? a : b; }
template <typename T> T maximum(T a, T b) { return a > b ? a : b; }
template <typename T> Raw<T> absolute(T a) { return a < 0 ? -to_raw(a) : to_raw(a); }
// clang-format on

template <typename T>
Raw<Doubled<T>> multiply_wide_add(T a, T b, Raw<Doubled<T>> c) {
  return to_raw(multiply_wide(a, b)) + c;
}

// The GPU's answer to a division by zero is all ones, for the quotient and the remainder alike.
template <typename T>
Raw<T> divide(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);  // Can overflow.
  const T divisor = b == 0 || negates ? 1 : b;
  Raw<T> quotient = 0;
  if constexpr (sizeof(T) == 8) {
    quotient = a / divisor;
  } else {  // Exact, and unlike an integer division it vectorises.
    quotient = static_cast<SignedLike<T, s32, u32>>(static_cast<double>(a) / divisor);
  }
  return (negates ? -quotient : quotient) | -Raw<T>{b == 0};
}

template <typename T>
Raw<T> remainder(T a, T b) {
  return (to_raw(a) - divide(a, b) * to_raw(b)) | -Raw<T>{b == 0};
}

s32 clamp_to_word(s64 value) {
  return static_cast<s32>(
      std::clamp<s64>(value, std::numeric_limits<s32>::min(), std::numeric_limits<s32>::max()));
}

s32 add_saturating(bool subtracts, s32 a, s32 b) {
  return clamp_to_word(subtracts ? s64{a} - b : s64{a} + b);
}

struct Product {
  Type type;
  bool uses_24_bits;
  bool high;
  bool saturate;
};

s64 extended(Type type, u64 value, u32 width) {
  value <<= 64 - width;
  return is_signed(type) ? static_cast<s64>(value) >> (64 - width)
                         : static_cast<s64>(value >> (64 - width));
}

template <typename T>
T rare_multiply_add(Product form, T a, T b, T c) {
  const u32 width = form.uses_24_bits ? 24 : width_of(form.type);
  const auto widen = [&](T value) -> u128 {
    return is_signed(form.type) ? static_cast<u128>(extended(form.type, value, width))
                                : static_cast<u64>(extended(form.type, value, width));
  };
  const u32 shift = !form.high ? 0 : form.uses_24_bits ? 16 : width;
  const auto part = static_cast<T>(widen(a) * widen(b) >> shift);
  if (!form.saturate) return part + c;
  return clamp_to_word(s64{static_cast<s32>(part)} + static_cast<s32>(c));
}

u32 multiply_24(Product form, u32 a, u32 b) { return rare_multiply_add(form, a, b, 0U); }

template <typename T>
T add_distance(Type type, T a, T b, T c) {
  const s64 x = extended(type, a, width_of(type));
  const s64 y = extended(type, b, width_of(type));
  const bool less = is_signed(type) ? x < y : static_cast<u64>(x) < static_cast<u64>(y);
  return c + (less ? b - a : a - b);
}

struct DotProduct {
  Type a, b;
  u8 terms;
  u8 first_byte;  // Of b.
};

u32 dot_product(DotProduct form, u32 a, u32 b, u32 c) {
  const u32 width = 32 / form.terms;
  for (u32 i = 0; i < form.terms; ++i) {
    c += extended(form.a, a >> (i * width), width) *
         extended(form.b, b >> (8 * (form.first_byte + i)), 8);
  }
  return c;
}

Operation select_sum(Form& form) {
  const bool subtracts = form.is("sub");
  if (form.take("sat")) {
    form.traits.taint_flow = TaintFlow::kOpaque;
    return form.finish(lane_by_lane<add_saturating>, form.take_type({Type::kS32}), 2,
                       {Unit::kInteger, 4}, subtracts);
  }
  const Type type = form.take_type(kIntegerTypes);
  const WarpFunction function =
      subtracts ? by_storage(type, vectorised<subtract<u32>>, vectorised<subtract<u64>>)
                : by_storage(type, vectorised<add<u32>>, vectorised<add<u64>>);
  // A 64-bit addition is mostly an address's, where it makes one instruction with a mul.wide.
  return form.finish(function, type, 2, subtracts ? integer_cost(type) : Unit::kInteger);
}

Operation select_wide_product(Form& form, bool adds) {
  const Type type = form.take_type(kWordTypes | TypeSet{Type::kU16, Type::kS16});
  const auto wide = static_cast<Type>(static_cast<int>(type) + 1);
  const WarpFunction function = by_integer_type(type, [adds]<typename T>(T) -> WarpFunction {
    if constexpr (sizeof(T) == 8) {
      return nullptr;
    } else {
      return adds ? vectorised<multiply_wide_add<T>> : vectorised<multiply_wide<T>>;
    }
  });
  return adds ? form.finish(function, {wide, type, type, wide}, {Unit::kInteger})
              : form.finish(function, {wide, type, type}, kFolded);
}

Operation select_product(Form& form) {
  const bool adds = form.is("mad") || form.is("mad24");
  const bool uses_24_bits = form.is("mul24") || form.is("mad24");
  if (!uses_24_bits && form.take("wide")) return select_wide_product(form, adds);
  const bool high = form.take_one({"lo", "hi"}) == 1;
  if (high) form.traits = {};
  const bool saturate = adds && high && form.take("sat");
  const Type type = form.take_type(saturate       ? TypeSet{Type::kS32}
                                   : uses_24_bits ? kWordTypes
                                                  : kIntegerTypes);
  WarpFunction function = nullptr;
  if (adds && (high || uses_24_bits)) {
    function = by_storage(type, lane_by_lane<rare_multiply_add<u32>>,
                          lane_by_lane<rare_multiply_add<u64>>);
  } else if (adds) {
    function = by_storage(type, vectorised<multiply_add<u32>>, vectorised<multiply_add<u64>>);
  } else if (uses_24_bits) {
    function = lane_by_lane<multiply_24>;
  } else if (high) {
    function = by_integer_type(
        type, []<typename T>(T) -> WarpFunction { return vectorised<multiply_high<T>>; });
  } else {
    function = by_storage(type, vectorised<multiply<u32>>, vectorised<multiply<u64>>);
  }
  const double issues = width_of(type) == 64 ? (high ? 8 : 3) : uses_24_bits ? 3 : 1;
  return form.finish(function, type, adds ? 3 : 2, {Unit::kInteger, issues},
                     pack_mode(Product{type, uses_24_bits, high, saturate}));
}

Operation select_division(Form& form) {
  const Type type = form.take_type(kIntegerTypes);
  const WarpFunction function = by_integer_type(type, [&form]<typename T>(T) -> WarpFunction {
    return form.is("div") ? vectorised<divide<T>> : vectorised<remainder<T>>;
  });
  return form.finish(function, type, 2, {Unit::kInteger, width_of(type) == 64 ? 70.0 : 20.0});
}

Operation select_extreme(Form& form) {
  const Type type = form.take_type(kIntegerTypes);
  const WarpFunction function = by_integer_type(type, [&form]<typename T>(T) -> WarpFunction {
    return form.is("min") ? vectorised<minimum<T>> : vectorised<maximum<T>>;
  });
  return form.finish(function, type, 2, {Unit::kInteger, width_of(type) == 64 ? 4.0 : 1.0});
}

Operation select_dot_product(Form& form) {
  DotProduct product{form.take_type(kWordTypes), form.take_type(kWordTypes), 4, 0};
  if (form.is("dp2a")) {
    product.terms = 2;
    product.first_byte = 2 * form.take_one({"lo", "hi"});
  }
  return form.finish(lane_by_lane<dot_product>, Type::kB32, 3, {Unit::kInteger},
                     pack_mode(product));
}

constexpr TypeSet kSignedTypes = {Type::kS16, Type::kS32, Type::kS64};

Operation select_neg(Form& form) {
  const Type type = form.take_type(kSignedTypes);
  return form.finish(by_storage(type, vectorised<negate<u32>>, vectorised<negate<u64>>), type, 1,
                     integer_cost(type));
}

Operation select_abs(Form& form) {
  const Type type = form.take_type(kSignedTypes);
  const WarpFunction narrow =
      type == Type::kS16 ? vectorised<absolute<s16>> : vectorised<absolute<s32>>;
  return form.finish(by_storage(type, narrow, vectorised<absolute<s64>>), type, 1,
                     integer_cost(type));
}

Operation select_sad(Form& form) {
  const Type type = form.take_type(kIntegerTypes);
  return form.finish(
      by_storage(type, lane_by_lane<add_distance<u32>>, lane_by_lane<add_distance<u64>>), type, 3,
      integer_cost(type), pack_mode(type));
}

}  // namespace

Family integer_family() {
  return {
      {"add", select_sum, {TaintFlow::kCarry, Operator::kAdd}},
      {"sub", select_sum, {TaintFlow::kCarry, Operator::kSubtract}},
      {"mul", select_product, {TaintFlow::kCarry, Operator::kMultiply}},
      {"mad", select_product, {TaintFlow::kCarry, Operator::kMultiplyAdd}},
      {"mul24", select_product},
      {"mad24", select_product},
      {"div", select_division},
      {"rem", select_division},
      {"min", select_extreme},
      {"max", select_extreme},
      {"dp4a", select_dot_product},
      {"dp2a", select_dot_product},
      {"neg", select_neg, {TaintFlow::kCarry}},
      {"abs", select_abs},
      {"sad", select_sad},
  };
}

}  // namespace warpbook::sim::alu
