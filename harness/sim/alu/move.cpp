// mov, with its packing and unpacking forms, selp and slct.
#include "sim/alu/families.h"
#include "sim/alu/ieee.h"

namespace warpbook::sim::alu {
namespace {

constexpr TypeSet kScalarTypes = kBitTypes | kIntegerTypes | kFloatTypes;

template <typename T>
T copy(T a) {
  return a;
}

void copy_predicate(std::byte* registers, const Operands& operands, LaneMask active) {
  store_mask(registers + operands.at[0], mask_at(registers + operands.at[1]), active);
}

template <typename Whole, typename... Parts>
Whole pack(Parts... parts) {
  Whole whole = 0;
  u32 shift = 0;
  ((whole |= Whole{parts} << shift, shift += kBitsOf<Parts>), ...);
  return whole;
}

// The mode is the number of parts, and their width above that.
template <typename Whole>
void unpack(std::byte* registers, const Operands& operands, LaneMask active) {
  const u32 parts = operands.mode & 0xff;
  const u32 width = operands.mode >> 8;
  alignas(64) Whole whole[kWarpSize];
  std::memcpy(whole, registers + operands.at[parts], sizeof whole);
  for (u32 part = 0; part < parts; ++part) {
    alignas(64) u32 piece[kWarpSize];
    for (int lane = 0; lane < kWarpSize; ++lane) piece[lane] = whole[lane] >> (part * width);
    store_lanes(lanes_at<u32>(registers + operands.at[part]), piece, active);
  }
}

template <typename T>
void choose(std::byte* registers, const Operands& operands, LaneMask active) {
  const T* a = lanes_at<T>(registers + operands.at[1]);
  const T* b = lanes_at<T>(registers + operands.at[2]);
  const T condition = mask_at(registers + operands.at[3]);
  alignas(64) T chosen[kWarpSize];
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const T if_true = a[lane], if_false = b[lane];
    chosen[lane] = (condition & kLaneBit<T>[lane]) != 0 ? if_true : if_false;
  }
  store_lanes(lanes_at<T>(registers + operands.at[0]), chosen, active);
}

struct SignTest {
  bool is_float;
  bool flush;
};

template <typename T>
T choose_by_sign(SignTest test, T a, T b, u32 c) {
  if (!test.is_float) return static_cast<s32>(c) >= 0 ? a : b;
  const auto value = from_raw<float>(c);
  return (test.flush ? flushed(value) : value) >= 0 ? a : b;
}

Type part_type(const Form& form, Type whole, std::size_t parts) {
  if ((parts != 2 && parts != 4) || width_of(whole) / parts < 8) form.refuse();
  const std::size_t width = width_of(whole) / parts;
  return width == 8 ? Type::kB8 : width == 16 ? Type::kB16 : Type::kB32;
}

Operation select_pack(const Form& form, Type whole, std::size_t parts) {
  const Type part = part_type(form, whole, parts);
  std::vector<Type> types(parts + 1, part);
  types.front() = whole;
  const WarpFunction function =
      parts == 4 ? by_storage(whole, vectorised<pack<u32, u8, u8, u8, u8>>,
                              vectorised<pack<u64, u16, u16, u16, u16>>)
      : part == Type::kB8
          ? vectorised<pack<u32, u8, u8>>
          : by_storage(whole, vectorised<pack<u32, u16, u16>>, vectorised<pack<u64, u32, u32>>);
  return form.finish(function, types, kFolded);
}

Operation select_unpack(const Form& form, Type whole, std::size_t parts) {
  const Type part = part_type(form, whole, parts);
  std::vector<Type> types(parts + 1, part);
  types.back() = whole;
  Operation operation = form.finish(by_storage(whole, unpack<u32>, unpack<u64>), types, kFolded,
                                    parts | width_of(part) << 8);
  operation.destinations = static_cast<int>(parts);
  return operation;
}

Operation select_mov(Form& form) {
  const Type type = form.take_type(kScalarTypes | kHalfTypes | TypeSet{Type::kPred});
  const auto& operands = form.instruction().operands;
  if (operands.size() != 2) form.refuse();
  if (operands[0].items.size() > 1) return select_unpack(form, type, operands[0].items.size());
  if (operands[1].items.size() > 1) return select_pack(form, type, operands[1].items.size());
  const WarpFunction function =
      type == Type::kPred ? copy_predicate
                          : by_storage(type, vectorised<copy<u32>>, vectorised<copy<u64>>);
  return form.finish(function, type, 1, kFolded);
}

Operation select_selp(Form& form) {
  const Type type = form.take_type(kScalarTypes);
  return form.finish(by_storage(type, choose<u32>, choose<u64>), {type, type, type, Type::kPred},
                     integer_cost(type));
}

Operation select_slct(Form& form) {
  const Type type = form.take_type(kScalarTypes);
  const Type tested = form.take_type({Type::kS32, Type::kF32});
  const SignTest test{tested == Type::kF32, form.take("ftz")};
  return form.finish(
      by_storage(type, lane_by_lane<choose_by_sign<u32>>, lane_by_lane<choose_by_sign<u64>>),
      {type, type, type, tested}, {Unit::kInteger, 2}, pack_mode(test));
}

}  // namespace

Family move_family() {
  return {
      {"mov", select_mov, {TaintFlow::kCopy, Operator::kMove}},
      {"selp", select_selp, {TaintFlow::kCopy, Operator::kSelect}},
      {"slct", select_slct},
  };
}

}  // namespace warpbook::sim::alu
