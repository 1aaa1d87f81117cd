// An instruction's types and modifiers, as a family of instructions reads them.
#pragma once

#include <initializer_list>

#include "sim/alu/lanes.h"

namespace warpbook::sim::alu {

// clang-format off
enum class Type : u8 {
  kPred,
  kB8, kB16, kB32, kB64,
  kU8, kU16, kU32, kU64,
  kS8, kS16, kS32, kS64,
  kU16x2, kS16x2,
  kF16, kF16x2, kBf16, kBf16x2, kTf32, kF32, kF64, kE4m3x2, kE5m2x2,
};
// clang-format on

std::optional<Type> type_named(std::string_view name);
u32 width_of(Type type);  // In bits.
inline bool is_signed(Type type) {
  return (type >= Type::kS8 && type <= Type::kS64) || type == Type::kS16x2;
}
inline bool is_float(Type type) { return type >= Type::kF16; }
inline bool is_half(Type type) { return type >= Type::kF16 && type <= Type::kBf16x2; }

class TypeSet {
 public:
  constexpr TypeSet(std::initializer_list<Type> types) {
    for (const Type type : types) bits_ |= 1U << static_cast<int>(type);
  }
  constexpr bool has(Type type) const { return (bits_ >> static_cast<int>(type) & 1) != 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  u32 bits_ = 0;
};

inline constexpr TypeSet kBitTypes = {Type::kB16, Type::kB32, Type::kB64};
inline constexpr TypeSet kIntegerTypes = {Type::kU16, Type::kU32, Type::kU64,
                                          Type::kS16, Type::kS32, Type::kS64};
inline constexpr TypeSet kWordTypes = {Type::kU32, Type::kS32};
inline constexpr TypeSet kLongTypes = {Type::kU64, Type::kS64};
inline constexpr TypeSet kFloatTypes = {Type::kF32, Type::kF64};
inline constexpr TypeSet kHalfTypes = {Type::kF16, Type::kF16x2, Type::kBf16, Type::kBf16x2};

// finish() refuses an instruction that has a type or modifier left untaken, so none is ignored.
class Form {
 public:
  explicit Form(const ptx::Instruction& instruction);

  const ptx::Instruction& instruction() const { return instruction_; }
  bool is(std::string_view opcode) const { return instruction_.opcode == opcode; }
  std::optional<Type> next_type() const;

  Type take_type(TypeSet allowed);
  bool take(std::string_view modifier);
  // The index of the choice that is present.
  std::optional<u8> take_any(std::initializer_list<std::string_view> choices);
  u8 take_one(std::initializer_list<std::string_view> choices);

  // `types` has one entry for each operand, with vectors and pairs flattened.
  Operation finish(WarpFunction function, const std::vector<Type>& types, Cost cost,
                   u32 mode = 0) const;
  // Likewise, for a destination and `sources` sources of one type.
  Operation finish(WarpFunction function, Type type, int sources, Cost cost, u32 mode = 0) const;

  [[noreturn]] void refuse() const;

  // They start as the opcode's. A form that differs changes them before finish().
  Traits traits;

 private:
  const ptx::Instruction& instruction_;
  std::vector<std::string_view> modifiers_;
  std::vector<Type> types_;
};

// Calls `choose` with a value of the C++ type that matches a 16-, 32- or 64-bit integer type.
template <typename Choose>
WarpFunction by_integer_type(Type type, Choose choose) {
  const u32 width = width_of(type);
  if (is_signed(type)) {
    return width == 16 ? choose(s16{}) : width == 32 ? choose(s32{}) : choose(s64{});
  }
  return width == 16 ? choose(u16{}) : width == 32 ? choose(u32{}) : choose(u64{});
}

inline WarpFunction by_storage(Type type, WarpFunction narrow, WarpFunction wide) {
  return width_of(type) == 64 ? wide : narrow;
}

// The GPU has 32-bit integer units, so 64 bits take two instructions.
inline Cost integer_cost(Type type) { return {Unit::kInteger, width_of(type) == 64 ? 2.0 : 1.0}; }

}  // namespace warpbook::sim::alu
