// Counting, finding, extracting and rearranging bits.
#include <algorithm>

#include "sim/alu/families.h"

namespace warpbook::sim::alu {
namespace {

struct NoModifiers {};

template <typename T>
T low_bits(u32 count) {
  const T wide = count;
  return ((T{1} << (wide & (kBitsOf<T> - 1))) - 1) | -T{wide >= kBitsOf<T>};
}

template <typename T>
u32 count_ones(T a) {
  return std::popcount(a);
}

template <typename T>
u32 count_leading_zeros(T a) {
  return std::countl_zero(a);
}

template <typename T>
T reverse_bits(T a) {
  T mask = ~T{0};
#pragma GCC unroll 6
  for (u32 width = kBitsOf<T> / 2; width > 0; width /= 2) {
    mask ^= mask << width;
    a = (a >> width & mask) | (a & mask) << width;
  }
  return a;
}

struct Search {
  bool is_signed;
  bool gives_shift;
};

template <typename T>
u32 find_top_bit(Search search, T a) {
  if (search.is_signed && a >> (kBitsOf<T> - 1) != 0) a = ~a;
  if (a == 0) return ~0U;
  const u32 zeros = std::countl_zero(a);
  return search.gives_shift ? zeros : kBitsOf<T> - 1 - zeros;
}

u32 find_nth_set(NoModifiers, u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += step) {
    if ((mask >> position & 1) != 0 && (offset -= step) == 0) return position;
  }
  return ~0U;
}

template <typename T, bool kSigned>
T extract(T a, u32 position, u32 length) {
  constexpr u32 kWidth = kBitsOf<T>;
  position = std::min(position & 0xff, kWidth);
  length &= 0xff;
  const T field = low_bits<T>(std::min(length, kWidth - position));
  const T value = a >> T{position & (kWidth - 1)} & field;
  if (!kSigned) return value;
  const T sign = a >> T{std::min(position + length - 1, kWidth - 1)} & T{length != 0};
  return value | (-sign & ~field);
}

template <typename T>
T insert(T field, T base, u32 position, u32 length) {
  position &= 0xff;
  const T mask = low_bits<T>(position + (length & 0xff)) & ~low_bits<T>(position);
  return (base & ~mask) | (field << T{position & (kBitsOf<T> - 1)} & mask);
}

struct Extension {
  bool is_signed;
  bool clamp;
};

u32 extend(Extension extension, u32 a, u32 width) {
  width = extension.clamp ? std::min(width, 32U) : width & 31;
  return extension.is_signed ? extract<u32, true>(a, 0, width) : extract<u32, false>(a, 0, width);
}

u32 make_mask(bool clamp, u32 position, u32 length) {
  const auto limit = [clamp](u32 count) { return clamp ? std::min(count, 32U) : count & 31; };
  return insert(~0U, 0U, limit(position), limit(length));
}

u32 permute(u32 a, u32 b, u32 selectors) {
  const auto byte = [&](u32 place) {
    const u32 selector = selectors >> (4 * place);
    const u32 chosen = ((selector & 4) != 0 ? b : a) >> (8 * (selector & 3)) & 0xff;
    return ((selector & 8) != 0 ? -(chosen >> 7) & 0xff : chosen) << (8 * place);
  };
  return byte(0) | byte(1) | byte(2) | byte(3);
}

u32 permute_by_pattern(u8 pattern, u32 a, u32 b, u32 c) {
  constexpr u16 kSelectors[6][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  return permute(a, b, kSelectors[pattern][c & 3]);
}

Operation select_count(Form& form, WarpFunction narrow, WarpFunction wide) {
  const Type type = form.take_type({Type::kB32, Type::kB64});
  return form.finish(by_storage(type, narrow, wide), {Type::kU32, type},
                     {Unit::kConvert, integer_cost(type).issues});
}

Operation select_popc(Form& form) {
  return select_count(form, vectorised<count_ones<u32>>, vectorised<count_ones<u64>>);
}

Operation select_clz(Form& form) {
  return select_count(form, vectorised<count_leading_zeros<u32>>,
                      vectorised<count_leading_zeros<u64>>);
}

Operation select_brev(Form& form) {
  const Type type = form.take_type({Type::kB32, Type::kB64});
  return form.finish(by_storage(type, vectorised<reverse_bits<u32>>, vectorised<reverse_bits<u64>>),
                     type, 1, {Unit::kConvert});
}

Operation select_bfind(Form& form) {
  const Type type = form.take_type(kWordTypes | kLongTypes);
  const Search search{is_signed(type), form.take("shiftamt")};
  return form.finish(
      by_storage(type, lane_by_lane<find_top_bit<u32>>, lane_by_lane<find_top_bit<u64>>),
      {Type::kU32, type}, {Unit::kConvert}, pack_mode(search));
}

Operation select_fns(Form& form) {
  return form.finish(lane_by_lane<find_nth_set>, form.take_type({Type::kB32}), 3,
                     {Unit::kInteger, 30});
}

Operation select_bfe(Form& form) {
  const Type type = form.take_type(kWordTypes | kLongTypes);
  const WarpFunction function =
      is_signed(type)
          ? by_storage(type, vectorised<extract<u32, true>>, vectorised<extract<u64, true>>)
          : by_storage(type, vectorised<extract<u32, false>>, vectorised<extract<u64, false>>);
  return form.finish(function, {type, type, Type::kU32, Type::kU32}, {Unit::kInteger, 2});
}

Operation select_bfi(Form& form) {
  const Type type = form.take_type({Type::kB32, Type::kB64});
  return form.finish(by_storage(type, vectorised<insert<u32>>, vectorised<insert<u64>>),
                     {type, type, type, Type::kU32, Type::kU32}, {Unit::kInteger, 2});
}

Operation select_szext(Form& form) {
  const Type type = form.take_type(kWordTypes);
  const Extension extension{is_signed(type), form.take_one({"wrap", "clamp"}) == 1};
  return form.finish(lane_by_lane<extend>, type, 2, {Unit::kInteger}, pack_mode(extension));
}

Operation select_bmsk(Form& form) {
  const u32 clamp = form.take_one({"wrap", "clamp"});
  return form.finish(lane_by_lane<make_mask>, form.take_type({Type::kB32}), 2, {Unit::kInteger},
                     clamp);
}

Operation select_prmt(Form& form) {
  const auto pattern = form.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  return form.finish(pattern ? lane_by_lane<permute_by_pattern> : vectorised<permute>,
                     form.take_type({Type::kB32}), 3, {Unit::kInteger}, pattern.value_or(0));
}

}  // namespace

Family bit_field_family() {
  return {
      {"popc", select_popc},
      {"clz", select_clz},
      {"brev", select_brev, {TaintFlow::kCopy}},
      {"bfind", select_bfind},
      {"fns", select_fns},
      {"bfe", select_bfe, {TaintFlow::kCopy}},
      {"bfi", select_bfi, {TaintFlow::kCopy}},
      {"szext", select_szext, {TaintFlow::kCopy}},
      {"bmsk", select_bmsk},
      {"prmt", select_prmt, {TaintFlow::kCopy}},
  };
}

}  // namespace warpbook::sim::alu
