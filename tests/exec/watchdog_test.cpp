#include <algorithm>

#include "fixture.h"

namespace warpbook::sim {

TEST_F(Engine, BillionsOfThreadsAreRefusedAtOnce) {
  run(1 << 30, 1024, "");
  EXPECT_EQ(found(), Names{"hang/too-much-work"});
  EXPECT_EQ(result.instructions, 0);
}

TEST_F(Engine, AGridThatIsHeadingOverBudgetIsRefusedEarly) {
  run(100'000, 1,
      "mov.u32 %r0, 0;  L: add.u32 %r0, %r0, 1;  setp.lt.u32 %p0, %r0, 99;  @%p0 bra L;");
  EXPECT_EQ(found(), Names{"hang/too-much-work"});
  EXPECT_LT(result.instructions, launch.instruction_budget / 50);
}

// Each round changes memory, so that the loop is never parked.
std::string loop_from(const std::string& start, const std::string& body) {
  return "mov.u32 %r0, " + start + ";  mov.u32 %r1, 1;  L: red.global.add.u32 [%out], 1;" + body +
         "@%p0 bra L;";
}

TEST_F(Engine, ALoopThatComesNoCloserToItsEndIsAHang) {
  launch.stall_budget = 100'000;
  for (const char* body : {
           "setp.lt.s32 %p0, %r0, 5;",
           "sub.s32 %r0, %r0, 1;  setp.lt.s32 %p0, %r0, 5;",
           "add.s32 %r0, %r0, 2;  setp.ne.s32 %p0, %r0, 7;",
           "add.s32 %r0, %r0, 1;  rem.u32 %r0, %r0, 100;  setp.ne.s32 %p0, %r0, 100;",
           "mad.lo.u32 %r1, %r1, 69069, 1;  setp.lt.u32 %p0, %r1, 999999999;  bra L;",
       }) {
    for (const bool is_patient : {false, true}) {
      launch.is_patient = is_patient;
      run(1, 1, loop_from("0", body));
      EXPECT_EQ(found(), Names{"hang/no-progress"}) << body;
    }
  }
}

TEST_F(Engine, ALoopThatMakesProgressRunsToItsEnd) {
  launch.stall_budget = 100'000;
  launch.is_patient = true;
  for (const auto& [start, body] : std::vector<std::pair<const char*, const char*>>{
           {"0", "add.s32 %r0, %r0, 1;  setp.lt.s32 %p0, %r0, 262144;"},
           {"262143", "sub.s32 %r0, %r0, 1;  setp.lt.u32 %p0, %r0, 262144;"},
           {"0", "add.s32 %r0, %r0, 1;  shr.u32 %r2, %r0, 18;  setp.eq.u32 %p0, %r2, 0;"},
           {"0", "ld.u32 %r2, [%out];  setp.lt.u32 %p0, %r2, 262144;"},
           {"0", "mad.lo.u32 %r0, %r0, 5, 1;  and.b32 %r0, %r0, 262143;  setp.ne.u32 %p0, %r0, 0;"},
       }) {
    std::fill_n(output->bytes, sizeof(int), std::byte{0});
    run(1, 1, loop_from(start, body));
    EXPECT_EQ(found(), Names{}) << body;
    EXPECT_EQ(out(0), 262144) << body;
  }
}

TEST_F(Engine, AWarpThatOnlyFollowsAnothersCounterIsNoHang) {
  launch.stall_budget = 100'000;
  launch.is_patient = true;
  run(1, 64, R"(
    mov.u32 %r0, 0;  setp.ne.u32 %p1, %t, 0;
    L:  @%p1 bra WAIT;  add.u32 %r0, %r0, 1;
    setp.lt.u32 %p2, %r0, 100000;  @%p2 bra WAIT;  st.global.u32 [%out], 1;
    WAIT:  bar.sync 0;  ld.global.u32 %r1, [%out];  bar.sync 0;
    setp.eq.u32 %p0, %r1, 0;  @%p0 bra L;)");
  EXPECT_EQ(found(), Names{});
}

TEST_F(Engine, ACounterForecastsWhatAHopelessLoopNeeds) {
  launch.stall_budget = 100'000;
  launch.is_patient = true;
  run(10, 64, loop_from("0", "add.s32 %r0, %r0, 1;  setp.lt.s32 %p0, %r0, 1000000;"));
  ASSERT_EQ(found(), Names{"hang/too-much-work"});
  EXPECT_NEAR(number(fact::kNeeded), 10 * 2 * 4e6, 1e5);
  EXPECT_LT(result.instructions, launch.instruction_budget / 2);
}

TEST_F(Engine, AnImpatientLaunchWaitsOnlyForACounter) {
  launch.stall_budget = 100'000;
  launch.instruction_budget = 50'000'000;
  run(1, 1, loop_from("0", "add.s32 %r0, %r0, 1;  setp.lt.s32 %p0, %r0, 500000;"));
  EXPECT_EQ(found(), Names{});
  run(1, 1, loop_from("0", "mad.lo.u32 %r0, %r0, 5, 1;  setp.ne.u32 %p0, %r0, 0;"));
  EXPECT_EQ(found(), Names{"hang/budget"});
  EXPECT_LT(result.instructions, launch.instruction_budget / 20);
}

TEST_F(Engine, ALoopThatKeepsReachingNewMemoryNeedsNoCounter) {
  raw = memory.allocate(MemoryKind::kDevice, 0, 2'000'000);
  std::fill_n(raw->defined, raw->size, 0xff);
  raw->bytes[raw->size - 4] = std::byte{1};
  launch.stall_budget = 100'000;
  run(1, 1, "mov.u64 %d0, " + std::to_string(raw->base) + R"(;
    L:  ld.global.u32 %r0, [%d0];  add.u64 %d0, %d0, 4;  setp.eq.u32 %p0, %r0, 0;  @%p0 bra L;)");
  EXPECT_EQ(found(), Names{});
}

TEST_F(Engine, ProgressIsTheShareThatIsDone) {
  std::vector<double> shares;
  launch.stall_budget = 100'000;
  launch.is_patient = true;
  launch.on_progress = [&](std::optional<double> share) { shares.push_back(share.value_or(0)); };
  run(1, 1, loop_from("0", "add.s32 %r0, %r0, 1;  setp.lt.s32 %p0, %r0, 1000000;"));
  ASSERT_EQ(shares.size(), 4);
  EXPECT_NEAR(shares[2], 0.53, 0.02);
  EXPECT_NEAR(shares[3], 0.79, 0.02);
}

}  // namespace warpbook::sim
