// What a GPU does where IEEE 754 leaves a choice: NaNs, signed zeros, flushing and saturation.
#pragma once

#include <cmath>
#include <limits>

#include "sim/alu/lanes.h"

namespace warpbook::sim::alu {

// In the order in which the selectors list their modifiers.
enum class Rounding : u8 { kNearestEven, kTowardZero, kDown, kUp, kNearestAway };

inline constexpr u32 kFloatNan = 0x7fffffff;
inline constexpr u64 kDoubleNan = 0xfff8000000000000;
inline constexpr u64 kDoubleQuietBit = u64{1} << 51;

// Single precision has one NaN, whatever the operands were.
template <typename... Operands>
float with_gpu_nan(float result, Operands...) {
  return std::isnan(result) ? from_raw<float>(kFloatNan) : result;
}

// Double precision passes on the payload of a NaN operand: that of the last one listed.
template <typename... Operands>
double with_gpu_nan(double result, Operands... operands) {
  u64 nan = kDoubleNan;
  ((nan = std::isnan(operands) ? to_raw(operands) : nan), ...);
  return std::isnan(result) ? from_raw<double>(nan | kDoubleQuietBit) : result;
}

template <typename T>
T flushed(T value) {
  return std::fabs(value) < std::numeric_limits<T>::min() ? std::copysign(T{0}, value) : value;
}

// To [0, 1], with NaN becoming 0.
template <typename T>
T saturated(T value) {
  const T positive = value > 0 ? value : 0;
  return positive < 1 ? positive : 1;
}

// These two pass over a NaN, and hold that -0 is less than +0.
template <typename T>
T lesser(T a, T b) {
  const T tied = from_raw<T>(to_raw(a) | to_raw(b));
  const T unequal = a < b || std::isnan(b) ? a : b;
  return a == b ? tied : unequal;
}

template <typename T>
T greater(T a, T b) {
  const T tied = from_raw<T>(to_raw(a) & to_raw(b));
  const T unequal = a > b || std::isnan(b) ? a : b;
  return a == b ? tied : unequal;
}

}  // namespace warpbook::sim::alu
