#include "fixture.h"
#include "sim/core/unsupported_code.h"

namespace warpbook::sim {

TEST_F(Engine, VectorsAndNarrowLoadsKeepTheirOrderAndSign) {
  run(1, 1, R"(
    st.global.v4.u8 [%raw], {1, 2, 3, 255};
    ld.global.v2.s16 {%r0, %r1}, [%raw];
    ld.global.s8 %d0, [%raw+3];
    st.global.v2.u32 [%out], {%r0, %r1};  st.global.u64 [%out+8], %d0;)");
  EXPECT_EQ(first_out(4), (std::vector<std::uint32_t>{0x201, 0xffffff03, ~0U, ~0U}));
  EXPECT_EQ(found(), Names{});
}

TEST_F(Engine, OneGenericAccessReachesSeveralSpaces) {
  run(1, 3, R"(
    .shared .align 4 .b8 tile[4];  .local .align 4 .b8 own[4];
    mov.u64 %d0, tile;  cvta.shared.u64 %d0, %d0;  mov.u64 %d1, own;  cvta.local.u64 %d1, %d1;
    setp.eq.u32 %p0, %t, 1;  @%p0 mov.u64 %d0, %d1;
    setp.eq.u32 %p0, %t, 2;  @%p0 mov.u64 %d0, %raw;
    add.u32 %r0, %t, 10;  st.u32 [%d0], %r0;  ld.u32 %r1, [%d0];
    isspacep.shared %p1, %d0;  @%p1 add.u32 %r1, %r1, 100;  st.u32 [%mine], %r1;)");
  EXPECT_EQ(first_out(3), (std::vector<std::uint32_t>{110, 11, 12}));
  EXPECT_EQ(found(), Names{});
}

TEST_F(Engine, OutOfBoundsLanesAreCountedAndTheRestGoOn) {
  run(1, 32, "st.global.u32 [%mine-8], %t;");
  ASSERT_EQ(found(), Names{"out-of-bounds/write"});
  EXPECT_EQ(finding().count, 2);
  EXPECT_EQ(number(fact::kOffset), -8);
  EXPECT_EQ(text(fact::kBuffer), "out");
  EXPECT_EQ(out(29), 31);
}

TEST_F(Engine, RunningFromOneSharedArrayIntoTheNextIsOutOfBounds) {
  run(1, 32, R"(
    .shared .align 4 .b8 a[124];  .shared .align 4 .b8 b[128];
    mov.u32 %r0, a;  mad.lo.u32 %r0, %t, 4, %r0;  st.shared.u32 [%r0], 1;)");
  ASSERT_EQ(found(), Names{"out-of-bounds/write"});
  EXPECT_EQ(text(fact::kBuffer), "a");
  EXPECT_EQ(number(fact::kOffset), 124);
  EXPECT_EQ(finding().sites[0].thread->x, 31);
}

TEST_F(Engine, EachBadAccessHasItsKind) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"ld.global.v2.u32 {%r0, %r1}, [%out+4];", "misaligned/read"},
      {"ld.const.v4.u32 {%r0, %r1, %r2, %r3}, [table];", "out-of-bounds/read"},
      {"ld.const.u32 %r0, [table+8];", "out-of-bounds/read"},
      {"st.shared.u32 [dynamic], 1;", "out-of-bounds/write"},
      {".local .align 4 .b8 own[8]; st.local.u32 [own+8], 1;", "out-of-bounds/write"},
      {"mov.u32 %r0, 0; ld.shared.u32 %r0, [%r0];", "out-of-bounds/read"},
      {"mov.u64 %d0, 0; ld.u32 %r0, [%d0+16];", "invalid-pointer/null"},
      {"mov.u64 %d0, 0x7ffd00000000; st.u32 [%d0], 1;", "invalid-pointer/host-memory"},
      {"mov.u64 %d0, 0x7ffd000000000000; st.u32 [%d0], 1;", "invalid-pointer/wild"},
      {"mov.u64 %d0, table; ld.u32 %r0, [%d0]; st.u32 [%d0], 1;", "invalid-pointer/read-only"},
      {"tex.1d.v4.s32.s32 {%r0, %r1, %r2, %r3}, [%out, {%t}];", "invalid-pointer/texture"},
  };
  for (const auto& [body, expected] : cases) {
    run(1, 32, body, ".const .align 4 .b8 table[8]; .extern .shared .align 16 .b8 dynamic[];");
    EXPECT_EQ(found(), Names{expected}) << body;
  }
}

TEST_F(Engine, MisalignmentComesBeforeAnOverrun) {
  run(1, 1, "ld.global.u64 %d0, [%out+32764];");
  EXPECT_EQ(found(), (Names{"misaligned/read", "out-of-bounds/read"}));
  EXPECT_EQ(result.cuda_error, 716);
}

TEST_F(Engine, AStrayAddressIsTracedToItsPointerEvenNearAnotherBuffer) {
  run(1, 1, "add.u64 %d0, %mine, 0xf0000000;  st.global.u32 [%d0], 1;");
  ASSERT_EQ(found(), Names{"out-of-bounds/write"});
  EXPECT_EQ(text(fact::kBuffer), "out");
  EXPECT_EQ(number(fact::kOffset), 0xf0000000);
}

TEST_F(Engine, MemoryOfAnotherDeviceAndFreedMemoryAreRefused) {
  raw->device = 1;
  memory.release(*output);
  run(1, 1, "st.global.u32 [%raw], 1;\nld.global.u32 %r0, [%out];");
  EXPECT_EQ(found(), (Names{"invalid-pointer/other-device", "use-after-free/read"}));
  EXPECT_EQ(result.cuda_error, 700);
}

TEST_F(Engine, AtomicsTakeTheLanesInTurn) {
  run(2, 32, "atom.global.add.u32 %r0, [%out+256], 2;  st.global.u32 [%mine], %r0;");
  EXPECT_EQ(out(63), 126);
  EXPECT_EQ(out(64), 128);
}

TEST_F(Engine, AnUnknownInstructionIsRefusedByNameAndLine) {
  try {
    run(1, 1, "\n\nsuld.b.1d.b32.trap %r0, [%out, {%t}];");
    FAIL();
  } catch (const UnsupportedCode& refusal) {
    EXPECT_STREQ(refusal.what(), "the PTX instruction suld.b.1d.b32.trap");
    EXPECT_EQ(refusal.site.at(0).line, 2);
  }
}

TEST_F(Engine, ACachePolicyChangesNoResult) {
  run(1, 32, R"(
    createpolicy.fractional.L2::evict_last.b64 %d0, 1.0;
    st.global.L2::cache_hint.u32 [%mine], %t, %d0;
    applypriority.global.L2::evict_normal [%out], 128;)");
  EXPECT_EQ(out(5), 5);
  EXPECT_EQ(found(), Names{});
}

}  // namespace warpbook::sim
