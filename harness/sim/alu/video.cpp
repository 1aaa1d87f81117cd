// The video instructions, behind intrinsics such as __vabsdiffu4, and their newer relatives.
#include <algorithm>

#include "sim/alu/families.h"

namespace warpbook::sim::alu {
namespace {

// clang-format off
enum Action : u8 {
  kAdd, kSubtract, kDistance, kMinimum, kMaximum, kAverage, kShiftLeft, kShiftRight,
  kEqual, kNotEqual, kLess, kLessOrEqual, kGreater, kGreaterOrEqual, kNothing,
};
// clang-format on

struct Video {
  Action action = kNothing;
  Action merge = kNothing;  // How the result meets operand c.
  u8 width = 32;            // Of each element.
  bool signed_result : 1 = false;
  bool signed_a : 1 = false;
  bool signed_b : 1 = false;
  bool saturate : 1 = false;
  bool clamp_shift : 1 = false;
  bool relu : 1 = false;
};

s64 act(Action action, s64 a, s64 b) {
  switch (action) {
    case kAdd:
      return a + b;
    case kSubtract:
      return a - b;
    case kDistance:
      return a < b ? b - a : a - b;
    case kMinimum:
      return std::min(a, b);
    case kMaximum:
      return std::max(a, b);
    case kAverage:
      return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    // The GPU keeps 34 bits of an intermediate result.
    case kShiftLeft:
      return static_cast<s64>(static_cast<u64>(a) << b << 30) >> 30;
    case kShiftRight:
      return a >> b;
    case kEqual:
      return a == b;
    case kNotEqual:
      return a != b;
    case kLess:
      return a < b;
    case kLessOrEqual:
      return a <= b;
    case kGreater:
      return a > b;
    case kGreaterOrEqual:
      return a >= b;
    case kNothing:
      break;
  }
  return a;
}

s64 element(u32 word, u32 shift, u32 width, bool is_signed) {
  const s64 value = word >> shift & ((s64{1} << width) - 1);
  return is_signed && value >> (width - 1) != 0 ? value - (s64{1} << width) : value;
}

u32 run_video(Video video, u32 a, u32 b, u32 c) {
  const s64 range = s64{1} << video.width;
  const s64 lowest = video.signed_result ? -range / 2 : 0;
  if (video.action == kShiftLeft || video.action == kShiftRight) {
    b = video.clamp_shift ? std::min(b, 32U) : b & 31;
  }
  s64 merged = element(c, 0, 32, video.signed_result);
  u32 packed = 0;
  for (u32 shift = 0; shift < 32; shift += video.width) {
    s64 value = act(video.action, element(a, shift, video.width, video.signed_a),
                    element(b, shift, video.width, video.signed_b));
    if (video.saturate) value = std::clamp(value, lowest, lowest + range - 1);
    if (video.relu) value = std::max<s64>(value, 0);
    merged = act(video.merge, merged, value);
    packed |= (value & (range - 1)) << shift;
  }
  return video.merge == kNothing ? packed : merged;
}

u32 run_video_without_c(Video video, u32 a, u32 b) { return run_video(video, a, b, 0); }

// add, min and max on pairs of 16-bit integers, or with .relu.
bool is_packed(const Form& form) {
  return form.next_type() == Type::kS16x2 || form.next_type() == Type::kU16x2 ||
         form.instruction().has("relu");
}

Operation select_packed(Form& form) {
  const Type type = form.take_type({Type::kS16x2, Type::kU16x2, Type::kS32});
  Video video;
  video.action = form.is("add") ? kAdd : form.is("min") ? kMinimum : kMaximum;
  video.width = type == Type::kS32 ? 32 : 16;
  video.signed_a = video.signed_b = is_signed(type);
  video.relu = form.take("relu");
  return form.finish(lane_by_lane<run_video_without_c>, Type::kB32, 2, {Unit::kInteger},
                     pack_mode(video));
}

// A row for each Action, in order: the opcodes for one, two and four elements in a word.
constexpr std::string_view kVideoOpcodes[][3] = {
    {"vadd", "vadd2", "vadd4"}, {"vsub", "vsub2", "vsub4"}, {"vabsdiff", "vabsdiff2", "vabsdiff4"},
    {"vmin", "vmin2", "vmin4"}, {"vmax", "vmax2", "vmax4"}, {"vavrg", "vavrg2", "vavrg4"},
    {"vshl", "vshl2", "vshl4"}, {"vshr", "vshr2", "vshr4"}, {"vset", "vset2", "vset4"},
};

Operation select_video(Form& form) {
  Video video;
  for (std::size_t action = 0; action < std::size(kVideoOpcodes); ++action) {
    for (int halvings = 0; halvings < 3; ++halvings) {
      if (!form.is(kVideoOpcodes[action][halvings])) continue;
      video.action = static_cast<Action>(action);
      video.width = 32 >> halvings;
    }
  }
  if (video.action == kEqual) {
    video.action =
        static_cast<Action>(kEqual + form.take_one({"eq", "ne", "lt", "le", "gt", "ge"}));
  } else {
    video.signed_result = is_signed(form.take_type(kWordTypes));
    video.saturate = form.take("sat");
  }
  const bool shifts = video.action == kShiftLeft || video.action == kShiftRight;
  if (shifts && video.width != 32) form.refuse();
  if (shifts) video.clamp_shift = form.take_one({"wrap", "clamp"}) == 1;
  video.signed_a = is_signed(form.take_type(kWordTypes));
  video.signed_b = is_signed(form.take_type(shifts ? TypeSet{Type::kU32} : kWordTypes));
  if (const auto merge = form.take_any({"add", "min", "max"})) {
    video.merge = std::array{kAdd, kMinimum, kMaximum}[*merge];
  }
  for (const ptx::Operand& operand : form.instruction().operands) {
    const bool selects_bytes = operand.name.find(".b") != std::string::npos ||
                               operand.name.find(".h") != std::string::npos;
    if (selects_bytes) form.refuse();
  }
  const bool has_c = form.instruction().operands.size() == 4;
  return form.finish(has_c ? lane_by_lane<run_video> : lane_by_lane<run_video_without_c>,
                     Type::kB32, has_c ? 3 : 2, {Unit::kInteger, 4}, pack_mode(video));
}

}  // namespace

Family video_family() {
  Family family = {
      {"add", select_packed, {TaintFlow::kOpaque, Operator::kAdd}, is_packed},
      {"min", select_packed, {}, is_packed},
      {"max", select_packed, {}, is_packed},
  };
  for (const auto& widths : kVideoOpcodes) {
    for (const std::string_view opcode : widths) family.push_back({opcode, select_video});
  }
  return family;
}

}  // namespace warpbook::sim::alu
