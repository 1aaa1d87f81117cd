#include "fixture.h"

namespace warpbook::sim {

TEST_F(Engine, LanesRejoinAfterABranchDespiteAnEarlyReturn) {
  run(1, 32, R"(
    setp.ge.u32 %p0, %t, 16;  @%p0 bra REST;
    setp.eq.u32 %p1, %t, 0;  @%p1 bra END;
    st.global.u32 [%mine], 1;
    REST:  activemask.b32 %r0;  st.global.u32 [%mine], %r0;
    END:)");
  EXPECT_EQ(out(1), 0xfffffffe);
  EXPECT_EQ(out(31), 0xfffffffe);
}

TEST_F(Engine, ExitedThreadsDoNotHoldUpABarrier) {
  run(1, 96, R"(
    setp.ge.u32 %p0, %t, 40;  @%p0 bra END;
    setp.lt.u32 %p1, %t, 35;  bar.red.popc.u32 %r0, 0, %p1;  st.global.u32 [%mine], %r0;
    END:)");
  EXPECT_EQ(found(), Names{});
  EXPECT_EQ(out(39), 35);
}

TEST_F(Engine, ThreadsAtDifferentBarriersDiverge) {
  for (const char* split : {"8", "32"}) {
    run(1, 64, std::string("setp.ge.u32 %p0, %t, ") + split + R"(;  @%p0 bra LATER;
      bar.sync 0;
      LATER:  bar.sync 0;)");
    ASSERT_EQ(found(), Names{"barrier-divergence/different-barriers"});
    EXPECT_EQ(line(0), 2);
    EXPECT_EQ(line(1), 3);
    EXPECT_EQ(number(fact::kThreadsHere), std::stoi(split));
  }
}

TEST_F(Engine, CopiesOfOneSourceBarrierAreOneBarrier) {
  run(1, 64, "setp.ge.u32 %p0, %t, 32;  @%p0 bra COPY;  bar.sync 0;  exit;  COPY:  bar.sync 0;");
  EXPECT_EQ(found(), Names{});
}

TEST_F(Engine, ANamedBarrierHandsDataFromOneWarpToAnother) {
  run(1, 96, R"(
    .shared .align 4 .b8 box[4];  shr.u32 %r0, %t, 5;
    setp.eq.u32 %p0, %r0, 1;  @%p0 bra END;  setp.eq.u32 %p0, %r0, 2;  @%p0 bra GIVE;
    bar.sync 1, 64;  ld.shared.u32 %r1, [box];  st.global.u32 [%mine], %r1;  bra END;
    GIVE:  st.shared.u32 [box], 9;  bar.arrive 1, 64;
    END:)");
  EXPECT_EQ(found(), Names{});
  EXPECT_EQ(out(0), 9);
}

TEST_F(Engine, ACountedBarrierThatNeverFillsHangs) {
  run(1, 32, "bar.sync 1, 64;");
  EXPECT_EQ(found(), Names{"hang/barrier"});
}

TEST_F(Engine, CollectivesGiveWhatTheManualSays) {
  const std::vector<std::pair<std::string, std::uint32_t>> lane_nine_gets = {
      {"shfl.sync.up.b32 %r0, %t, 2, 0, -1;", 7},
      {"shfl.sync.up.b32 %r0, %t, 2, 0x1800, -1;", 9},
      {"shfl.sync.down.b32 %r0, %t, 6, 0x181f, -1;", 15},
      {"shfl.sync.down.b32 %r0|%p1, %t, 7, 0x181f, -1;  @!%p1 add.u32 %r0, %r0, 100;", 109},
      {"shfl.sync.idx.b32 %r0, %t, 19, 0x181f, -1;", 11},
      {"vote.sync.ballot.b32 %r0, !%p0, -1;", 0xfffffff8},
      {"vote.sync.any.pred %p1, %p0, -1;  selp.u32 %r0, 1, 2, %p1;", 1},
      {"vote.sync.all.pred %p1, %p0, -1;  selp.u32 %r0, 1, 2, %p1;", 2},
      {"shr.u32 %r1, %t, 2;  match.any.sync.b32 %r0, %r1, -1;", 0xf00},
      {"match.all.sync.b64 %r0|%p1, %out, -1;", ~0U},
      {"redux.sync.add.u32 %r0, %t, -1;", 496},
      {"sub.u32 %r1, %t, 4;  redux.sync.min.s32 %r0, %r1, -1;", -4},
      {"and.b32 %r1, %t, 24;  shl.b32 %r1, 255, %r1;  redux.sync.max.u32 %r0, %t, %r1;", 15},
  };
  for (const auto& [body, expected] : lane_nine_gets) {
    run(1, 32, "setp.lt.u32 %p0, %t, 3;" + body + "st.global.u32 [%mine], %r0;");
    EXPECT_EQ(out(9), expected) << body;
    EXPECT_EQ(found(), Names{}) << body;
  }
}

TEST_F(Engine, EachMisuseOfAMaskIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"@%p0 exit;  shfl.sync.down.b32 %r0, %t, 1, 31, 255;", "source-outside-mask"},
      {"@%p0 exit;  shfl.sync.down.b32 %r0, %t, 1, 31, -1;", "source-exited"},
      {"vote.sync.ballot.b32 %r0, %p0, 255;", "caller-not-in-mask"},
      {"mov.u32 %r0, 0;  @%p0 bra WAIT;  shfl.sync.down.b32 %r0, %t, 1, 31, -1;  WAIT: bar.sync 0;",
       "lanes-never-come"},
  };
  for (const auto& [body, problem] : cases) {
    run(1, 32, "setp.ge.u32 %p0, %t, 8;" + body + "st.global.u32 [%mine], %r0;");
    EXPECT_EQ(found(), Names{"warp-mask/" + problem}) << body;
  }
}

constexpr const char* kTakeLock =
    "SPIN:  atom.global.cas.b32 %r0, [%out], 0, 1;  setp.ne.u32 %p0, %r0, 0;  @%p0 bra SPIN;\n";

TEST_F(Engine, ASpinLockWithinAWarpFinishesCheaply) {
  run(8, 128, std::string(kTakeLock) + R"(
    ld.global.u32 %r1, [%out+4];  add.u32 %r1, %r1, 1;  st.global.u32 [%out+4], %r1;
    atom.global.exch.b32 %r0, [%out], 0;)");
  EXPECT_EQ(found(), Names{});
  EXPECT_EQ(out(1), 1024);
  EXPECT_LT(result.instructions, 30 * 1024);
}

TEST_F(Engine, ALockNeverReleasedHangsLongBeforeTheBudget) {
  run(100, 64, kTakeLock);
  ASSERT_EQ(found(), Names{"hang/spin-wait"});
  EXPECT_EQ(finding().count, 6399);
  EXPECT_LT(result.instructions, 10'000);
  EXPECT_TRUE(result.stopped);
}

TEST_F(Engine, AWaitThatCountsItsAttemptsStillLetsOthersRun) {
  run(50, 32, R"(
    setp.eq.u32 %p0, %r15, 1599;  @%p0 bra GIVE;  mov.u32 %r1, 0;
    SPIN:  add.u32 %r1, %r1, 1;  ld.volatile.u32 %r0, [%out];  setp.eq.u32 %p0, %r0, 0;  @%p0 bra SPIN;
    red.global.max.u32 [%out+4], %r1;  exit;
    GIVE:  st.volatile.u32 [%out], 1;)");
  EXPECT_EQ(found(), Names{});
  EXPECT_GT(out(1), 1);
}

TEST_F(Engine, WaitingForABlockThatCannotBeResidentHangs) {
  run(400, 1024, R"(
    setp.ne.u32 %p0, %t, 0;  @%p0 exit;  red.global.add.u32 [%out], 1;
    SPIN:  ld.volatile.u32 %r0, [%out];  setp.lt.u32 %p0, %r0, 400;  @%p0 bra SPIN;)");
  ASSERT_EQ(found(), Names{"hang/spin-wait"});
  EXPECT_EQ(number(fact::kBlocksNotStarted), 400 - 2 * 132);
}

TEST_F(Engine, OnlyLoopsThatCannotEndAreHangs) {
  const std::vector<std::pair<std::string, Names>> cases = {
      {"L: bra L;", {"hang/endless-loop"}},
      {"L: st.global.u32 [%mine], 1;  bra L;", {"hang/endless-loop"}},
      {"L: red.global.add.u32 [%out], 1;  bar.sync 0;  bra L;", {"hang/budget"}},
      {"mov.u32 %r1, 0;  L: ld.volatile.u32 %r2, [%out];  mov.u32 %r0, %clock;"
       "setp.lt.u32 %p0, %r0, 100000;  mov.u32 %r0, 0;  @%p0 bra L;",
       {}},
      {"L: mov.u32 %r0, %clock;  setp.lt.u32 %p0, %r0, 1000000;  @%p0 bra L;", {}},
      {".local .align 4 .b8 n[4];  st.local.u32 [n], 0;  L: ld.volatile.u32 %r1, [%out];"
       "ld.local.u32 %r0, [n];  add.u32 %r0, %r0, 1;  st.local.u32 [n], %r0;"
       "setp.lt.u32 %p0, %r0, 500;  @%p0 bra L;",
       {}},
  };
  launch.instruction_budget = 400'000;
  for (const auto& [body, expected] : cases) {
    run(1, 1, body);
    EXPECT_EQ(found(), expected) << body;
  }
}

}  // namespace warpbook::sim
