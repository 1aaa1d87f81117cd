// Arithmetic on half and bfloat16, alone and in pairs: done in a wider type, and rounded once.
#include <algorithm>

#include "sim/alu/families.h"
#include "sim/alu/float_format.h"

namespace warpbook::sim::alu {
namespace {

enum Action : u8 {
  kNegate,
  kAbsolute,
  kPower,
  kTanh,
  kAdd,
  kSubtract,
  kMultiply,
  kMin,
  kMax,
  kFuse
};

// In the order of Action.
constexpr std::string_view kOpcodes[] = {"neg", "abs", "ex2", "tanh", "add",
                                         "sub", "mul", "min", "max",  "fma"};

struct Half {
  Action action;
  Type type;
  bool flush : 1;
  bool saturate : 1;
  bool relu : 1;
  bool keeps_nan : 1;
  bool xors_signs : 1;
};

// An inexact sum is made odd, so that rounding it again to fewer bits gives the right result.
template <typename T>
T sticky_sum(T a, T b) {
  const T sum = a + b;
  const T b_part = sum - a;
  const T error = (a - (sum - b_part)) + (b - b_part);
  const Raw<T> inexact = (error < 0) | (error > 0);
  const Raw<T> rounded_outward = (error > 0) != (sum > 0);
  return from_raw<T>((to_raw(sum) - (inexact & rounded_outward)) | inexact);
}

// A float holds the product of two halves exactly. These serve single halves as well as pairs.
u32 fuse_halves(u32 a, u32 b, u32 c) {
  const auto element = [&](int shift) {
    const float product = half_to_float(a >> shift) * half_to_float(b >> shift);
    return float_to_half(to_raw(sticky_sum(product, half_to_float(c >> shift)))) << shift;
  };
  return element(0) | element(16);
}

constexpr u32 kOnes = 0x3c003c00;
constexpr u32 kSigns = 0x80008000;

u32 add_halves(u32 a, u32 b) { return fuse_halves(a, kOnes, b); }
u32 subtract_halves(u32 a, u32 b) { return fuse_halves(a, kOnes, b ^ kSigns); }
u32 multiply_halves(u32 a, u32 b) { return fuse_halves(a, b, kSigns); }

double extreme(Half form, double a, double b) {
  if (form.keeps_nan && std::isunordered(a, b)) return a + b;
  const bool negative = std::signbit(a) != std::signbit(b);
  if (form.xors_signs) a = std::fabs(a), b = std::fabs(b);
  const double result = form.action == kMin ? lesser(a, b) : greater(a, b);
  return form.xors_signs && negative ? -result : result;
}

double act(Half form, double a, double b, double c) {
  switch (form.action) {
    case kNegate:
      return -a;
    case kAbsolute:
      return std::fabs(a);
    case kPower:
      return std::exp2(a);
    case kTanh:
      return std::tanh(a);
    case kAdd:
      return sticky_sum(a, b);
    case kSubtract:
      return sticky_sum(a, -b);
    case kMultiply:
      return a * b;
    case kFuse:
      return sticky_sum(a * b, c);
    case kMin:
    case kMax:
      break;
  }
  return extreme(form, a, b);
}

u32 ternary(Half form, u32 a, u32 b, u32 c) {
  const FloatFormat format = format_of(form.type);
  const auto flush = [&](u64 bits) { return form.flush ? format.flush(bits) : bits; };
  const auto element = [&](int shift) -> u32 {
    const auto read = [&](u32 bits) { return format.decode(flush(bits >> shift)); };
    double value = act(form, read(a), read(b), read(c));
    if (form.saturate) value = saturated(value);
    if (form.relu && value <= 0) value = 0;
    // Doubled, a value just below the smallest normal number is rounded to full precision.
    const bool vanishes =
        form.flush && (format.encode(2 * value) & format.infinity()) >> format.fraction_bits < 2;
    return format.encode(vanishes ? std::copysign(0.0, value) : value) << shift;
  };
  return element(0) | (is_pair(form.type) ? element(16) : 0);
}

u32 binary(Half form, u32 a, u32 b) { return ternary(form, a, b, 0); }
u32 unary(Half form, u32 a) { return ternary(form, a, 0, 0); }

WarpFunction function_for(Half form, int sources) {
  const bool is_brain = form.type == Type::kBf16 || form.type == Type::kBf16x2;
  if (!is_brain && !form.flush && !form.saturate && !form.relu) {
    if (form.action == kAdd) return vectorised<add_halves>;
    if (form.action == kSubtract) return vectorised<subtract_halves>;
    if (form.action == kMultiply) return vectorised<multiply_halves>;
    if (form.action == kFuse) return vectorised<fuse_halves>;
  }
  if (sources == 1) return lane_by_lane<unary>;
  return sources == 2 ? lane_by_lane<binary> : lane_by_lane<ternary>;
}

bool has_half_type(const Form& form) { return is_half(form.next_type().value_or(Type::kPred)); }

Operation select_half(Form& form) {
  const auto* known = std::ranges::find(kOpcodes, form.instruction().opcode);
  const Half half{.action = static_cast<Action>(known - kOpcodes),
                  .type = form.take_type(kHalfTypes),
                  .flush = form.take("ftz"),
                  .saturate = form.take("sat"),
                  .relu = form.take("relu"),
                  .keeps_nan = form.take("NaN"),
                  .xors_signs = form.take("xorsign") && form.take("abs")};
  const bool approximate = half.action == kPower || half.action == kTanh;
  form.take(approximate ? "approx" : "rn");
  const int sources = half.action < kAdd ? 1 : half.action < kFuse ? 2 : 3;
  return form.finish(function_for(half, sources), half.type, sources,
                     {approximate ? Unit::kSpecial : Unit::kHalf}, pack_mode(half));
}

}  // namespace

Family half_family() {
  return {
      {"neg", select_half, {}, has_half_type},
      {"abs", select_half, {}, has_half_type},
      {"ex2", select_half, {}, has_half_type},
      {"tanh", select_half, {}, has_half_type},
      {"add", select_half, {TaintFlow::kOpaque, Operator::kAdd}, has_half_type},
      {"sub", select_half, {TaintFlow::kOpaque, Operator::kSubtract}, has_half_type},
      {"mul", select_half, {TaintFlow::kOpaque, Operator::kMultiply}, has_half_type},
      {"min", select_half, {}, has_half_type},
      {"max", select_half, {}, has_half_type},
      {"fma", select_half, {}, has_half_type},
  };
}

}  // namespace warpbook::sim::alu
