// Vectorised loops for the conversions that ordinary code makes.
#include "sim/alu/convert.h"
#include "sim/alu/float_format.h"

namespace warpbook::sim::alu {
namespace {

template <typename To, typename From>
To cast(From a) {
  return static_cast<To>(a);
}

template <Rounding kRounding, typename T>
T round_whole(T a) {
  if (kRounding == Rounding::kTowardZero) return std::trunc(a);
  if (kRounding == Rounding::kDown) return std::floor(a);
  if (kRounding == Rounding::kUp) return std::ceil(a);
  return std::nearbyint(a);
}

template <Rounding kRounding, typename T>
T whole_float(T a) {
  return with_gpu_nan(round_whole<kRounding>(a), a);
}

template <Rounding kRounding, typename To, typename From>
To whole_integer(From a) {
  constexpr From kLowest = std::numeric_limits<To>::min();
  constexpr From kBeyond = kLowest + From{0x1p32};
  constexpr auto kNan = static_cast<To>(sizeof(From) == 8 ? 1U << 31 : 0);
  const From whole = round_whole<kRounding>(a);
  const From floored = whole > kLowest ? whole : kLowest;
  const auto inside = static_cast<To>(floored < kBeyond ? floored : 0);
  const To result = floored < kBeyond ? inside : std::numeric_limits<To>::max();
  return std::isnan(a) ? kNan : result;
}

u32 brain_to_float(u32 bits) { return bits << 16; }
float saturate_float(float a) { return saturated(a); }

template <typename To>
WarpFunction from_integer(Type from) {
  switch (from) {
    case Type::kU8:
      return vectorised<cast<To, u8>>;
    case Type::kS8:
      return vectorised<cast<To, s8>>;
    default:
      return by_integer_type(
          from, []<typename From>(From) -> WarpFunction { return vectorised<cast<To, From>>; });
  }
}

WarpFunction between_integers(Type to, Type from) {
  if (width_of(to) == 64) return from_integer<u64>(from);
  if (width_of(to) == 32 || (width_of(from) < width_of(to) && !is_signed(from))) {
    return from_integer<u32>(from);
  }
  if (width_of(from) < width_of(to)) return is_signed(to) ? from_integer<u32>(from) : nullptr;
  if (width_of(from) < 64) return from_integer<u32>(to);  // Cuts, then extends.
  return to == Type::kU16 ? vectorised<cast<u16, u64>> : nullptr;
}

template <Rounding kRounding, typename From>
WarpFunction to_whole(Conversion form) {
  if (form.to == form.from) return vectorised<whole_float<kRounding, From>>;
  if (form.to == Type::kS32) return vectorised<whole_integer<kRounding, s32, From>>;
  if constexpr (kRounding == Rounding::kTowardZero) {
    if (form.to == Type::kU32) return vectorised<whole_integer<kRounding, u32, From>>;
  }
  return nullptr;
}

template <typename From>
WarpFunction to_whole(Conversion form) {
  switch (form.rounding) {
    case Rounding::kTowardZero:
      return to_whole<Rounding::kTowardZero, From>(form);
    case Rounding::kDown:
      return to_whole<Rounding::kDown, From>(form);
    case Rounding::kUp:
      return to_whole<Rounding::kUp, From>(form);
    default:
      return to_whole<Rounding::kNearestEven, From>(form);
  }
}

}  // namespace

WarpFunction common_conversion(Conversion form) {
  const auto is = [form](Type to, Type from) { return form.to == to && form.from == from; };
  if (form.flush || form.relu || form.finite) return nullptr;
  if (form.saturate) {
    return is(Type::kF32, Type::kF32) && !form.integral ? vectorised<saturate_float> : nullptr;
  }
  if (form.integral) {
    if (form.from == Type::kF32) return to_whole<float>(form);
    return form.from == Type::kF64 ? to_whole<double>(form) : nullptr;
  }
  if (form.rounding != Rounding::kNearestEven) return nullptr;
  if (!is_float(form.from)) {
    if (form.to == Type::kF32) return from_integer<float>(form.from);
    if (form.to == Type::kF64) return from_integer<double>(form.from);
    return is_float(form.to) ? nullptr : between_integers(form.to, form.from);
  }
  if (is(Type::kF64, Type::kF32)) return vectorised<cast<double, float>>;
  if (is(Type::kF32, Type::kF64)) return vectorised<cast<float, double>>;
  if (is(Type::kF32, Type::kF16)) return vectorised<half_to_float>;
  if (is(Type::kF32, Type::kBf16)) return vectorised<brain_to_float>;
  if (is(Type::kF16, Type::kF32)) return vectorised<float_to_half>;
  return nullptr;
}

}  // namespace warpbook::sim::alu
