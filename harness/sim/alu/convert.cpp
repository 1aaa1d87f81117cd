// cvt in general: any pair of types, with any modifiers.
#include "sim/alu/convert.h"

#include <algorithm>

#include "sim/alu/families.h"
#include "sim/alu/float_format.h"
#include "sim/alu/wide_integer.h"

namespace warpbook::sim::alu {
namespace {

s128 integer_value(Type type, u64 bits) {
  const u32 unused = 64 - width_of(type);
  if (is_signed(type)) return static_cast<s64>(bits << unused) >> unused;
  return bits << unused >> unused;
}

u64 clamped(Type type, s128 value) {
  const s128 range = s128{1} << width_of(type);
  const s128 lowest = is_signed(type) ? -range / 2 : 0;
  return static_cast<u64>(std::clamp(value, lowest, lowest + range - 1));
}

double to_integral(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kTowardZero:
      return std::trunc(value);
    case Rounding::kDown:
      return std::floor(value);
    case Rounding::kUp:
      return std::ceil(value);
    default:
      return std::nearbyint(value);
  }
}

u64 float_to_integer(Conversion form, double value) {
  if (!std::isnan(value)) {
    return clamped(form.to, static_cast<s128>(std::clamp(value, -0x1p64, 0x1p64)));
  }
  if (form.from != Type::kF64 && width_of(form.to) != 64) return 0;
  return static_cast<u64>(integer_value(form.to, u64{1} << (width_of(form.to) - 1)));
}

// A conversion to or from double keeps a NaN's sign and the top of its payload.
u64 convert_nan(Conversion form, u64 bits) {
  const FloatFormat from = format_of(form.from), to = format_of(form.to);
  if (form.to == Type::kTf32 && form.rounding == Rounding::kNearestAway) {
    return bits >> (from.width() - to.width());
  }
  if (form.from != Type::kF64 && form.to != Type::kF64) return to.nan();
  if (form.flush && form.from == Type::kF32) bits = kFloatNan;
  const u64 payload = bits << (64 - from.fraction_bits) | u64{1} << 63;
  return ((bits & from.sign_bit()) != 0 ? to.sign_bit() : 0) | to.infinity() |
         payload >> (64 - to.fraction_bits);
}

u64 apply_limits(Conversion form, u64 bits) {
  const FloatFormat format = format_of(form.to);
  if (form.flush && form.to == Type::kF32) bits = format.flush(bits);
  if (form.saturate) bits = format.encode(saturated(format.decode(bits)));
  if (form.relu && format.decode(bits) <= 0) bits = 0;
  return bits;
}

u64 convert_float(Conversion form, u64 bits) {
  const FloatFormat from = format_of(form.from);
  if (form.flush && form.from == Type::kF32) bits = from.flush(bits);
  double value = from.decode(bits);
  if (form.integral) value = to_integral(value, form.rounding);
  if (!is_float(form.to)) return float_to_integer(form, value);
  const FloatFormat to = format_of(form.to);
  if (form.finite) value = std::clamp(value, -to.decode(to.largest()), to.decode(to.largest()));
  const u64 result = apply_limits(
      form, std::isnan(value) ? convert_nan(form, bits) : to.encode(value, form.rounding));
  return form.to == Type::kTf32 ? result << (32 - to.width()) : result;
}

u64 convert_integer(Conversion form, u64 bits) {
  const s128 value = integer_value(form.from, bits);
  if (is_float(form.to)) {
    const auto magnitude = static_cast<u64>(value < 0 ? -value : value);
    return apply_limits(form, format_of(form.to).encode(value < 0, magnitude, 0, form.rounding));
  }
  if (form.saturate) return clamped(form.to, value);
  return static_cast<u64>(integer_value(form.to, static_cast<u64>(value)));
}

template <typename To, typename From>
To convert(Conversion form, From bits) {
  return is_float(form.from) ? convert_float(form, bits) : convert_integer(form, bits);
}

u32 convert_two(Conversion form, u32 upper, u32 lower) {
  return convert_float(form, upper) << format_of(form.to).width() | convert_float(form, lower);
}

u32 convert_pair(Conversion form, u32 pair) {
  return convert_two(form, pair >> format_of(form.from).width(), pair);
}

u32 pack_bytes(Type type, s32 upper, s32 lower, u32 rest) {
  const u32 width = width_of(type);
  const u64 mask = (u64{1} << width) - 1;
  return (u64{rest} << width | (clamped(type, upper) & mask)) << width |
         (clamped(type, lower) & mask);
}

u32 pack_halves(Type type, s32 upper, s32 lower) { return pack_bytes(type, upper, lower, 0); }

Operation select_pack(Form& form) {
  form.take_one({"sat"});
  const Type type = form.take_type({Type::kU8, Type::kS8, Type::kU16, Type::kS16});
  form.take_type({Type::kS32});
  if (width_of(type) == 16) {
    return form.finish(lane_by_lane<pack_halves>, Type::kB32, 2, {Unit::kInteger}, pack_mode(type));
  }
  return form.finish(lane_by_lane<pack_bytes>, form.take_type({Type::kB32}), 3, {Unit::kInteger},
                     pack_mode(type));
}

Conversion take_conversion(Form& form) {
  constexpr TypeSet kTypes = kIntegerTypes | kFloatTypes | kHalfTypes |
                             TypeSet{Type::kU8, Type::kS8, Type::kE4m3x2, Type::kE5m2x2};
  const auto integral = form.take_any({"rni", "rzi", "rmi", "rpi"});
  const auto rounding = integral ? integral : form.take_any({"rn", "rz", "rm", "rp", "rna"});
  return {.to = form.take_type(kTypes | TypeSet{Type::kTf32}),
          .from = form.take_type(kTypes),
          .rounding = static_cast<Rounding>(rounding.value_or(0)),
          .integral = integral.has_value(),
          .flush = form.take("ftz"),
          .saturate = form.take("sat"),
          .relu = form.take("relu"),
          .finite = form.take("satfinite")};
}

WarpFunction general_function(Conversion form) {
  if (is_pair(form.from)) return lane_by_lane<convert_pair>;
  if (width_of(form.to) == 64) {
    return by_storage(form.from, lane_by_lane<convert<u64, u32>>, lane_by_lane<convert<u64, u64>>);
  }
  return by_storage(form.from, lane_by_lane<convert<u32, u32>>, lane_by_lane<convert<u32, u64>>);
}

// Only rounding to a whole number and 64-bit conversions to or from floats are slow.
Cost conversion_cost(Conversion form) {
  const bool has_float = is_float(form.to) || is_float(form.from);
  const bool is_wide = width_of(form.to) == 64 || width_of(form.from) == 64;
  return has_float && (form.integral || is_wide) ? Unit::kConvert : Unit::kInteger;
}

Operation select_cvt(Form& form) {
  if (form.take("pack")) return select_pack(form);
  const Conversion conversion = take_conversion(form);
  const Type to = conversion.to, from = conversion.from;
  const u32 mode = pack_mode(conversion);
  if (is_pair(to) && from == Type::kF32) {
    return form.finish(lane_by_lane<convert_two>, {to, from, from}, conversion_cost(conversion),
                       mode);
  }
  if (is_pair(to) != is_pair(from)) form.refuse();
  const WarpFunction common = common_conversion(conversion);
  if (!is_float(to) && !is_float(from) && !conversion.saturate) {
    form.traits.taint_flow = TaintFlow::kCopy;
  }
  return form.finish(common != nullptr ? common : general_function(conversion), {to, from},
                     conversion_cost(conversion), mode);
}

}  // namespace

Family conversion_family() {
  return {
      {"cvt", select_cvt, {TaintFlow::kOpaque, Operator::kMove}},
  };
}

}  // namespace warpbook::sim::alu
