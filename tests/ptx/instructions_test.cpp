// What the comparison with a GPU, in tests/differential, cannot show.
#include <gtest/gtest.h>

#include "sim/alu/alu.h"

namespace warpbook::sim::alu {
namespace {

ptx::Instruction instruction_of(const std::string& text) {
  return ptx::parse(".version 8.0 .entry k() {" + text + ";}").functions.at(0).body.at(0);
}

// Runs an instruction whose operands are all one register, which starts as `start` in every lane.
Lanes<std::uint32_t> run_in_place(const std::string& text, std::uint32_t start, LaneMask active) {
  const ptx::Instruction instruction = instruction_of(text);
  const Operation operation = select(instruction).value();
  alignas(64) Lanes<std::uint32_t> lanes;
  lanes.fill(start);
  operation.function(reinterpret_cast<std::byte*>(lanes.data()), {.mode = operation.mode}, active);
  return lanes;
}

TEST(Instructions, LeaveIdleLanesAloneAndMayOverwriteASource) {
  constexpr LaneMask kActive = 0x8000f0f5;
  constexpr std::uint32_t kStart = 0x40490fdb;
  for (const char* text : {"add.s32 a, a, a", "fma.rm.ftz.f32 a, a, a, a", "mul24.hi.u32 a, a, a",
                           "mul.f16x2 a, a, a", "cvt.rzi.u8.f32 a, a", "mov.b32 {a, a}, a"}) {
    const std::uint32_t result = run_in_place(text, kStart, kAllLanes)[0];
    ASSERT_NE(result, kStart) << text;
    const auto lanes = run_in_place(text, kStart, kActive);
    for (int lane = 0; lane < kWarpSize; ++lane) {
      EXPECT_EQ(lanes[lane], (kActive >> lane & 1) != 0 ? result : kStart) << text << lane;
    }
  }
}

TEST(Instructions, RestoreTheHostsRounding) {
  run_in_place("add.rp.f32 a, a, a", 0, kAllLanes);
  const volatile float tiny = 1e-20F;
  EXPECT_EQ(1 + tiny, 1);
}

TEST(Instructions, RefuseUnknownFormsByName) {
  for (const char* text : {"add.novel.s32 d, a, b", "add.s32 d, a", "add.pred d, a, b",
                           "add.s32 d, a, [b]", "cvt.f32.b128 d, a", "mov.b32 {a, b, c}, d"}) {
    const ptx::Instruction instruction = instruction_of(text);
    try {
      select(instruction);
      ADD_FAILURE() << text;
    } catch (const Unsupported& error) {
      EXPECT_NE(std::string(error.what()).find(instruction.spelling()), std::string::npos);
    }
  }
  EXPECT_THROW(select_atomic(instruction_of("atom.inc.f32 d, [a], b"), false), Unsupported);
  EXPECT_FALSE(select(instruction_of("ld.global.f32 d, [a]")));
}

}  // namespace
}  // namespace warpbook::sim::alu
