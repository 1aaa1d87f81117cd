// Single- and double-precision arithmetic. The approximate instructions get the host's nearest
// result, which is within the error that the PTX manual allows them.
#include <algorithm>
#include <cfenv>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "sim/alu/families.h"
#include "sim/alu/ieee.h"

namespace warpbook::sim::alu {
namespace {

// clang-format off
template <typename T> T add(T a, T b) { return with_gpu_nan(a + b, a, b); }
template <typename T> T subtract(T a, T b) { return with_gpu_nan(a - b, a, b); }
template <typename T> T multiply(T a, T b) { return with_gpu_nan(a * b, a, b); }
template <typename T> T fuse(T a, T b, T c) { return with_gpu_nan(std::fma(a, b, c), a, c, b); }
template <typename T> T divide(T a, T b) { return with_gpu_nan(a / b, b, a); }
template <typename T> T reciprocal(T a) { return with_gpu_nan(1 / a, a); }
template <typename T> T square_root(T a) { return with_gpu_nan(std::sqrt(a), a); }
template <typename T> T negate(T a) { return with_gpu_nan(-a, a); }
template <typename T> T absolute(T a) { return with_gpu_nan(std::fabs(a), a); }
template <typename T> T minimum(T a, T b) { return with_gpu_nan(lesser(a, b), a, b); }
template <typename T> T maximum(T a, T b) { return with_gpu_nan(greater(a, b), a, b); }
template <typename T> T copy_sign(T a, T b) { return std::copysign(b, a); }
// clang-format on

template <typename T>
T reciprocal_root(T a) {
  return with_gpu_nan(static_cast<T>(1 / std::sqrt(double{a})), a);
}

float sine(float a) { return with_gpu_nan(std::sin(a)); }
float cosine(float a) { return with_gpu_nan(std::cos(a)); }
float binary_logarithm(float a) { return with_gpu_nan(std::log2(a)); }
float hyperbolic_tangent(float a) { return with_gpu_nan(std::tanh(a)); }

// A Taylor series, because a call to exp2 would not vectorise and every expf comes through here.
float binary_power(float a) {
  const float above_lowest = a > -160 ? a : -160;
  const float bounded = above_lowest < 130 ? above_lowest : 130;
  const float whole = std::nearbyint(bounded);
  const float x = bounded - whole;
  float sum = 1.52527338e-5F;
#pragma GCC unroll 7
  for (const float term : {1.54035304e-4F, 1.33335581e-3F, 9.61812911e-3F, 5.55041087e-2F,
                           2.40226507e-1F, 6.93147181e-1F, 1.0F}) {
    sum = std::fma(sum, x, term);
  }
  const auto power_of_two = [](s32 exponent) { return from_raw<float>((exponent + 127) << 23); };
  const auto exponent = static_cast<s32>(whole);
  const float result = sum * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
  return with_gpu_nan(std::isnan(a) ? a : result);
}

// The GPU multiplies by a reciprocal, which it flushes to zero for a huge divisor.
float divide_roughly(float a, float b) {
  const float infinite = std::copysign(std::numeric_limits<float>::infinity(), b);
  return divide(a, std::fabs(b) > 0x1p126F ? infinite : b);
}

// These read and write only the upper half of a double.
double estimate(bool takes_root, double a) {
  constexpr u64 kUpperHalf = 0xffffffff00000000;
  a = flushed(from_raw<double>(to_raw(a) & kUpperHalf));
  const double result = flushed(1 / (takes_root ? std::sqrt(a) : a));
  return from_raw<double>(std::isnan(result) ? u64{kFloatNan} << 32 : to_raw(result) & kUpperHalf);
}

struct Extreme {
  bool is_minimum;
  bool flush;
  bool keeps_nan;
  bool xors_signs;
};

float rare_extreme(Extreme form, float a, float b) {
  if (form.flush) a = flushed(a), b = flushed(b);
  if (form.keeps_nan && std::isunordered(a, b)) return from_raw<float>(kFloatNan);
  const bool negative = std::signbit(a) != std::signbit(b);
  if (form.xors_signs) a = std::fabs(a), b = std::fabs(b);
  const float result = form.is_minimum ? lesser(a, b) : greater(a, b);
  return with_gpu_nan(form.xors_signs && negative ? -result : result);
}

// Modifiers that wrap around the plain instruction.
struct Modifiers {
  Rounding rounding;
  bool flush : 1;
  bool saturate : 1;
  bool scales : 1;  // Doubling the first operand, and the third if any, doubles the result.
  u8 sources;
};

void set_host_rounding(Rounding rounding) {
#ifdef __x86_64__  // Several times quicker than fesetround, which also sets the x87 unit.
  constexpr u32 kModes[] = {_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN, _MM_ROUND_UP};
  _MM_SET_ROUNDING_MODE(kModes[static_cast<int>(rounding)]);
#else
  constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(kModes[static_cast<int>(rounding)]);
#endif
}

void run_rounded(WarpFunction plain, std::byte* registers, const Operands& operands,
                 LaneMask active) {
  const Rounding rounding = unpack_mode<Modifiers>(operands.mode).rounding;
  if (rounding == Rounding::kNearestEven) return plain(registers, operands, active);
  const volatile WarpFunction opaque =
      plain;  // So that no arithmetic moves across the mode changes.
  set_host_rounding(rounding);
  opaque(registers, operands, active);
  set_host_rounding(Rounding::kNearestEven);
}

using Scratch = u32[4][kWarpSize];  // The result, then the operands.

void run_in_scratch(WarpFunction plain, Scratch& scratch, u32 mode) {
  constexpr u32 kRow = sizeof scratch[0];
  run_rounded(plain, reinterpret_cast<std::byte*>(scratch), {{0, kRow, 2 * kRow, 3 * kRow}, mode},
              kAllLanes);
}

// The GPU flushes what is too small when rounded to full precision, even if rounding it as a
// subnormal would lift it to the smallest normal number. At twice the size, the difference shows.
void flush_lifted_results(WarpFunction plain, Scratch& scratch, u32 mode) {
  constexpr float kSmallest = std::numeric_limits<float>::min();
  const auto is_smallest = [](u32 bits) { return bits << 1 == to_raw(kSmallest) << 1; };
  if (std::count_if(scratch[0], scratch[0] + kWarpSize, is_smallest) == 0) return;
  alignas(64) Scratch doubled;
  std::memcpy(doubled, scratch, sizeof doubled);
  for (const int source : {1, 3}) {
    for (u32& bits : doubled[source]) bits = to_raw(2 * from_raw<float>(bits));
  }
  run_in_scratch(plain, doubled, mode);
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (std::fabs(from_raw<float>(doubled[0][lane])) < 2 * kSmallest) scratch[0][lane] &= 1U << 31;
  }
}

[[gnu::noinline]] void run_modified(WarpFunction plain, std::byte* registers,
                                    const Operands& operands, LaneMask active) {
  const auto modifiers = unpack_mode<Modifiers>(operands.mode);
  if (!modifiers.flush && !modifiers.saturate) {
    return run_rounded(plain, registers, operands, active);
  }
  alignas(64) Scratch scratch;
  const u32 smallest = modifiers.flush ? to_raw(std::numeric_limits<float>::min()) : 0;
  const auto flush = [smallest](u32 bits) {
    return bits << 1 >> 1 < smallest ? bits >> 31 << 31 : bits;
  };
  for (int source = 1; source <= modifiers.sources; ++source) {
    const u32* __restrict values = lanes_at<u32>(registers + operands.at[source]);
    for (int lane = 0; lane < kWarpSize; ++lane) scratch[source][lane] = flush(values[lane]);
  }
  run_in_scratch(plain, scratch, operands.mode);
  if (modifiers.flush && modifiers.scales) flush_lifted_results(plain, scratch, operands.mode);
  for (u32& result : scratch[0]) result = flush(result);
  if (modifiers.saturate) {
    for (u32& result : scratch[0]) result = to_raw(saturated(from_raw<float>(result)));
  }
  store_lanes(lanes_at<u32>(registers + operands.at[0]), scratch[0], active);
}

template <WarpFunction kPlain>
void modified(std::byte* registers, const Operands& operands, LaneMask active) {
  run_modified(kPlain, registers, operands, active);
}

struct Variant {
  WarpFunction plain = nullptr;
  WarpFunction with_modifiers = nullptr;
  Cost cost;
};

template <auto kLaneFunction>
constexpr Variant variant(Unit unit, double issues = 1) {
  constexpr WarpFunction kPlain = vectorised<kLaneFunction>;
  return {kPlain, modified<kPlain>, {unit, issues}};
}

struct Opcode {
  std::string_view name;
  u8 sources;
  Variant for_float;
  std::optional<Variant> for_double = {};
  Operator computes = Operator::kOther;
};

constexpr Unit kFloat = Unit::kFloat, kDouble = Unit::kDouble, kSpecial = Unit::kSpecial;

// An exact division or root also tests for the cases that need its slow path.
constexpr double kTests = 1.4;

constexpr Opcode kOpcodes[] = {
    {"add", 2, variant<add<float>>(kFloat), variant<add<double>>(kDouble), Operator::kAdd},
    {"sub", 2, variant<subtract<float>>(kFloat), variant<subtract<double>>(kDouble),
     Operator::kSubtract},
    {"mul", 2, variant<multiply<float>>(kFloat), variant<multiply<double>>(kDouble),
     Operator::kMultiply},
    {"fma", 3, variant<fuse<float>>(kFloat), variant<fuse<double>>(kDouble),
     Operator::kMultiplyAdd},
    {"mad", 3, variant<fuse<float>>(kFloat), variant<fuse<double>>(kDouble),
     Operator::kMultiplyAdd},
    {"div", 2, variant<divide<float>>(kFloat, 10 * kTests), variant<divide<double>>(kDouble, 14)},
    {"rcp", 1, variant<reciprocal<float>>(kFloat, 8 * kTests),
     variant<reciprocal<double>>(kDouble, 10)},
    {"sqrt", 1, variant<square_root<float>>(kFloat, 8 * kTests),
     variant<square_root<double>>(kDouble, 14)},
    // Float instructions take these two as modifiers of an operand.
    {"neg", 1, variant<negate<float>>(Unit::kMove, 0), variant<negate<double>>(Unit::kMove, 0)},
    {"abs", 1, variant<absolute<float>>(Unit::kMove, 0), variant<absolute<double>>(Unit::kMove, 0)},
    {"min", 2, variant<minimum<float>>(kFloat), variant<minimum<double>>(kDouble, 3)},
    {"max", 2, variant<maximum<float>>(kFloat), variant<maximum<double>>(kDouble, 3)},
    {"copysign", 2, variant<copy_sign<float>>(Unit::kInteger),
     variant<copy_sign<double>>(Unit::kInteger)},
    {"rsqrt", 1, variant<reciprocal_root<float>>(kSpecial),
     variant<reciprocal_root<double>>(kDouble, 10)},
    {"sin", 1, variant<sine>(kSpecial)},
    {"cos", 1, variant<cosine>(kSpecial)},
    {"lg2", 1, variant<binary_logarithm>(kSpecial)},
    {"ex2", 1, variant<binary_power>(kSpecial)},
    {"tanh", 1, variant<hyperbolic_tangent>(kSpecial)},
};

Operation select_double(Form& form, const Opcode& opcode, Modifiers modifiers, bool approximate) {
  if (approximate && modifiers.flush && (form.is("rcp") || form.is("rsqrt"))) {
    return form.finish(lane_by_lane<estimate>, Type::kF64, 1, {kSpecial}, form.is("rsqrt"));
  }
  if (!opcode.for_double || modifiers.flush || modifiers.saturate) form.refuse();
  const Variant& chosen = *opcode.for_double;
  const bool plain = modifiers.rounding == Rounding::kNearestEven;
  return form.finish(plain ? chosen.plain : chosen.with_modifiers, Type::kF64, opcode.sources,
                     chosen.cost, pack_mode(modifiers));
}

Operation select_single(Form& form, const Opcode& opcode, Modifiers modifiers, bool approximate) {
  if (form.is("min") || form.is("max")) {
    const Extreme extreme{form.is("min"), modifiers.flush, form.take("NaN"),
                          form.take("xorsign") && form.take("abs")};
    if (extreme.keeps_nan || extreme.xors_signs) {
      return form.finish(lane_by_lane<rare_extreme>, Type::kF32, 2, {kFloat}, pack_mode(extreme));
    }
  }
  Variant chosen = opcode.for_float;
  if (approximate && form.is("div")) chosen = variant<divide_roughly>(kSpecial);
  if (approximate || (form.is("div") && form.take("full"))) chosen.cost = {kSpecial};
  const bool plain =
      modifiers.rounding == Rounding::kNearestEven && !modifiers.flush && !modifiers.saturate;
  return form.finish(plain ? chosen.plain : chosen.with_modifiers, Type::kF32, opcode.sources,
                     chosen.cost, pack_mode(modifiers));
}

bool has_float_type(const Form& form) {
  return kFloatTypes.has(form.next_type().value_or(Type::kPred));
}

Operation select_float(Form& form) {
  const Opcode& opcode = *std::ranges::find(kOpcodes, form.instruction().opcode, &Opcode::name);
  const auto rounding = static_cast<Rounding>(form.take_any({"rn", "rz", "rm", "rp"}).value_or(0));
  const bool scales = form.is("mul") || form.is("div") || opcode.sources == 3;
  const Modifiers modifiers{rounding, form.take("ftz"), form.take("sat"), scales, opcode.sources};
  const bool approximate = form.take("approx");
  return form.take_type(kFloatTypes) == Type::kF64
             ? select_double(form, opcode, modifiers, approximate)
             : select_single(form, opcode, modifiers, approximate);
}

}  // namespace

Family float_family() {
  Family family;
  for (const Opcode& opcode : kOpcodes) {
    family.push_back(
        {opcode.name, select_float, {TaintFlow::kOpaque, opcode.computes}, has_float_type});
  }
  return family;
}

}  // namespace warpbook::sim::alu
