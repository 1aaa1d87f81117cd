// Binary floating-point formats of any width, in software.
#pragma once

#include "sim/alu/form.h"
#include "sim/alu/ieee.h"

namespace warpbook::sim::alu {

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;
  bool has_infinity = true;

  constexpr int width() const { return 1 + exponent_bits + fraction_bits; }
  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr u64 sign_bit() const { return u64{1} << (width() - 1); }
  constexpr u64 nan() const { return sign_bit() - 1; }
  constexpr u64 infinity() const { return nan() >> fraction_bits << fraction_bits; }
  constexpr u64 largest() const { return (has_infinity ? infinity() : nan()) - 1; }

  // Exact. Ignores the bits above the format's own.
  double decode(u64 bits) const;
  // Every NaN becomes nan().
  u64 encode(double value, Rounding rounding = Rounding::kNearestEven) const;
  // Rounds magnitude * 2^exponent.
  u64 encode(bool negative, u64 magnitude, int exponent, Rounding rounding) const;
  u64 flush(u64 bits) const { return (bits & infinity()) == 0 ? bits & sign_bit() : bits; }
};

inline constexpr FloatFormat kHalfFormat{5, 10};
inline constexpr FloatFormat kBrainFormat{8, 7};

// Like kHalfFormat's decode() and encode(), in a form that vectorises.
inline float half_to_float(u16 half) {
  const u32 magnitude = half & 0x7fff;
  const u32 sign = (half & 0x8000U) << 16;
  const u32 normal = (magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000 : 0x70000000);
  const u32 subnormal = to_raw(static_cast<float>(static_cast<s32>(magnitude)) * 0x1p-24F);
  return with_gpu_nan(from_raw<float>(sign | (magnitude < 0x400 ? subnormal : normal)));
}

inline u32 float_to_half(u32 bits) {
  const u32 magnitude = bits & 0x7fffffff;
  const u32 normal = (magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13;
  // Next to 0.5, a float's last place is worth as much as that of a subnormal half.
  const u32 subnormal = to_raw(from_raw<float>(magnitude) + 0.5F) - to_raw(0.5F);
  const u32 rounded = magnitude < 0x38800000 ? subnormal : normal < 0x7c00 ? normal : 0x7c00;
  return magnitude > 0x7f800000 ? 0x7fff : (bits >> 16 & 0x8000) | rounded;
}

// Of one element, for the types that hold two.
FloatFormat format_of(Type type);

inline bool is_pair(Type type) {
  return TypeSet{Type::kF16x2, Type::kBf16x2, Type::kE4m3x2, Type::kE5m2x2}.has(type);
}

}  // namespace warpbook::sim::alu
