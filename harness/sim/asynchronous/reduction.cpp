#include "sim/asynchronous/reduction.h"

#include <cmath>

#include "sim/alu/float_format.h"

namespace warpbook::sim::engine {
namespace {

// A NaN loses to a number, and -0 is below +0.
template <const alu::FloatFormat& kFormat, bool kLarger>
std::uint64_t extreme_of(std::uint64_t old, std::uint64_t value, std::uint64_t /*unused*/) {
  const double a = kFormat.decode(old), b = kFormat.decode(value);
  if (std::isnan(a)) return std::isnan(b) ? kFormat.nan() : value;
  if (std::isnan(b)) return old;
  if (a == b) return kLarger ? old & value : old | value;
  return (a > b) == kLarger ? old : value;
}

// What `red` does with those modifiers.
alu::AtomicFunction like_red(const char* operation, const char* type, bool in_shared_memory) {
  return alu::select_atomic({"red", {operation, type}, {}, {}}, in_shared_memory);
}

alu::AtomicFunction function_of(AtomicOperation operation, TensorType type) {
  using enum AtomicOperation;
  using enum TensorType;
  constexpr std::array kNames = {"u8",  "u16", "u32",  "s32", "u64", "s64", "f16",
                                 "f32", "f64", "bf16", "f32", "f32", "f32"};
  const char* const name = kNames.at(static_cast<std::size_t>(type));
  const bool is_integer = type >= kU32 && type <= kS64;
  const char* const bits = type <= kS32 ? "b32" : "b64";
  switch (operation) {
    case kAdd:
      // Only the flushed types flush, as global memory's own adders do.
      return type >= kU32 ? like_red("add", name, type == kF32 || type == kTf32) : nullptr;
    case kMin:
      if (type == kF16) return extreme_of<alu::kHalfFormat, false>;
      if (type == kBf16) return extreme_of<alu::kBrainFormat, false>;
      return is_integer ? like_red("min", name, false) : nullptr;
    case kMax:
      if (type == kF16) return extreme_of<alu::kHalfFormat, true>;
      if (type == kBf16) return extreme_of<alu::kBrainFormat, true>;
      return is_integer ? like_red("max", name, false) : nullptr;
    case kIncrement:
    case kDecrement:
      return type == kU32 ? like_red(operation == kIncrement ? "inc" : "dec", name, false)
                          : nullptr;
    case kAnd:
      return is_integer ? like_red("and", bits, false) : nullptr;
    case kOr:
      return is_integer ? like_red("or", bits, false) : nullptr;
    case kXor:
      return is_integer ? like_red("xor", bits, false) : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace

std::optional<Reduction> reduction_of(AtomicOperation operation, TensorType type) {
  if (operation == AtomicOperation::kNone) return Reduction{};
  const alu::AtomicFunction combine = function_of(operation, type);
  if (combine == nullptr) return std::nullopt;
  return Reduction{combine, TensorMap{.type = type}.element_bytes()};
}

}  // namespace warpbook::sim::engine
