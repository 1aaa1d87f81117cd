// What each atomic operation stores.
#include "sim/alu/float_format.h"

namespace warpbook::sim::alu {
namespace {

u64 add(u64 old, u64 b, u64) { return old + b; }
u64 bit_and(u64 old, u64 b, u64) { return old & b; }
u64 bit_or(u64 old, u64 b, u64) { return old | b; }
u64 bit_xor(u64 old, u64 b, u64) { return old ^ b; }
u64 exchange(u64, u64 b, u64) { return b; }

template <typename T>
u64 swap_if_equal(u64 old, u64 b, u64 c) {
  return static_cast<T>(old) == static_cast<T>(b) ? c : old;
}

template <typename T>
u64 minimum(u64 old, u64 b, u64) {
  return static_cast<T>(b) < static_cast<T>(old) ? b : old;
}

template <typename T>
u64 maximum(u64 old, u64 b, u64) {
  return static_cast<T>(b) > static_cast<T>(old) ? b : old;
}

u64 add_word(u64 old, u64 b, u64) { return static_cast<u32>(old + b); }

u64 increment(u64 old, u64 limit, u64) {
  return static_cast<u32>(old) >= static_cast<u32>(limit) ? 0 : old + 1;
}

u64 decrement(u64 old, u64 limit, u64) {
  return static_cast<u32>(old - 1) >= static_cast<u32>(limit) ? limit : old - 1;
}

template <typename T>
u64 add_float(u64 old, u64 b, u64) {
  return to_raw(with_gpu_nan(from_raw<T>(old) + from_raw<T>(b), from_raw<T>(b), from_raw<T>(old)));
}

u64 add_double_keeping_nans(u64 old, u64 b, u64) {
  if (std::isnan(from_raw<double>(b))) return b;
  return std::isnan(from_raw<double>(old)) ? old : add_float<double>(old, b, 0);
}

u64 add_float_flushing(u64 old, u64 b, u64) {
  return to_raw(with_gpu_nan(flushed(flushed(from_raw<float>(old)) + flushed(from_raw<float>(b)))));
}

template <Type kType>
u64 add_elements(u64 old, u64 b, u64) {
  const FloatFormat format = format_of(kType);
  const auto element = [&](int shift) {
    return format.encode(format.decode(old >> shift) + format.decode(b >> shift)) << shift;
  };
  return element(0) | (is_pair(kType) ? element(16) : 0);
}

struct Atomic {
  std::string_view operation;
  TypeSet types;
  AtomicFunction function;
};

constexpr Atomic kAtomics[] = {
    {"add", kWordTypes, add_word},
    {"add", kLongTypes, add},
    {"add", {Type::kF32}, add_float<float>},
    {"add", {Type::kF64}, add_float<double>},
    {"add", {Type::kF16}, add_elements<Type::kF16>},
    {"add", {Type::kF16x2}, add_elements<Type::kF16x2>},
    {"add", {Type::kBf16}, add_elements<Type::kBf16>},
    {"add", {Type::kBf16x2}, add_elements<Type::kBf16x2>},
    {"and", kBitTypes, bit_and},
    {"or", kBitTypes, bit_or},
    {"xor", kBitTypes, bit_xor},
    {"exch", kBitTypes, exchange},
    {"cas", {Type::kB16}, swap_if_equal<u16>},
    {"cas", {Type::kB32}, swap_if_equal<u32>},
    {"cas", {Type::kB64}, swap_if_equal<u64>},
    {"inc", {Type::kU32}, increment},
    {"dec", {Type::kU32}, decrement},
    {"min", {Type::kU32}, minimum<u32>},
    {"min", {Type::kS32}, minimum<s32>},
    {"min", {Type::kU64}, minimum<u64>},
    {"min", {Type::kS64}, minimum<s64>},
    {"max", {Type::kU32}, maximum<u32>},
    {"max", {Type::kS32}, maximum<s32>},
    {"max", {Type::kU64}, maximum<u64>},
    {"max", {Type::kS64}, maximum<s64>},
};

}  // namespace

AtomicFunction select_atomic(const ptx::Instruction& instruction, bool in_shared_memory) {
  const Form form(instruction);
  const Type type = form.next_type().value_or(Type::kPred);
  if (instruction.has("add") && !in_shared_memory) {  // Global memory has adders of its own.
    if (type == Type::kF32) return add_float_flushing;
    if (type == Type::kF64) return add_double_keeping_nans;
  }
  for (const Atomic& atomic : kAtomics) {
    if (atomic.types.has(type) && instruction.has(atomic.operation)) return atomic.function;
  }
  form.refuse();
}

}  // namespace warpbook::sim::alu
