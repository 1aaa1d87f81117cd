#include "fixture.h"
#include "sim/execute/format.h"

namespace warpbook::sim {

constexpr const char* kFunctions = R"(
.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
.extern .func (.param .b64 r) malloc(.param .b64 a);
.extern .func free(.param .b64 a);
.extern .func __assertfail(.param .b64 a);
.global .b8 words[6] = {116, 61, 37, 100, 32, 0};
.func poke(.param .b64 pointer) {
  .reg .b64 %d;
  .loc 2 7 1
  ld.param.b64 %d, [pointer];  st.u32 [%d], 1;  ret;
}
.func (.param .b32 sum) triangle(.param .b32 n) {
  .reg .b32 %n, %r;  .reg .pred %p;  .param .b32 less;  .param .b32 rest;
  ld.param.b32 %n, [n];  st.param.b32 [sum], 0;  setp.eq.u32 %p, %n, 0;  @%p ret;
  sub.u32 %r, %n, 1;  st.param.b32 [less], %r;  call (rest), triangle, (less);
  ld.param.b32 %r, [rest];  add.u32 %r, %r, %n;  st.param.b32 [sum], %r;  ret;
}
.func (.param .b64 address) escape() {
  .reg .b64 %d;  .local .align 4 .b8 own[4];
  mov.u64 %d, own;  cvta.local.u64 %d, %d;  st.param.b64 [address], %d;  ret;
})";

const std::string kParameters = ".param .b64 a;  .param .b64 b;  .param .b32 n;  .param .b32 r;";
const std::string kPrint = R"(.local .align 8 .b8 list[8];  st.local.u32 [list], %t;
    mov.u64 %d0, words;  st.param.b64 [a], %d0;  mov.u64 %d0, list;  st.param.b64 [b], %d0;
    AGAIN:  call (r), vprintf, (a, b);)";

TEST_F(Engine, RecursionKeepsEachLanesRegisters) {
  run(1, 40, kParameters + R"(st.param.b32 [n], %t;  call (r), triangle, (n);
    ld.param.b32 %r0, [r];  st.global.u32 [%mine], %r0;)",
      kFunctions);
  for (int t = 0; t < 40; ++t) EXPECT_EQ(out(t), t * (t + 1) / 2);
  EXPECT_EQ(found(), Names{});
}

TEST_F(Engine, AFindingInAHelperLeadsToItsCaller) {
  for (const char* call : {"call poke, (a);", "mov.u64 %d0, poke;  call %d0, (a), any;"}) {
    run(1, 1,
        kParameters + "any: .callprototype ()_ (.param .b64 _); st.param.b64 [a], 0;\n" + call,
        kFunctions);
    ASSERT_EQ(found(), Names{"invalid-pointer/null"});
    const DeviceSite& lines = finding().sites[0].device;
    ASSERT_EQ(lines.size(), 2);
    EXPECT_EQ(lines[0].file + std::to_string(lines[0].line), "helper7");
    EXPECT_EQ(lines[1].file + std::to_string(lines[1].line), "body2");
  }
}

TEST_F(Engine, EachMisuseOfACallIsNamed) {
  const std::string allocate =
      "st.param.b64 [a], 8;  call (b), malloc, (a);  ld.param.b64 %d0, [b];";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"st.param.b32 [n], -1;  call (r), triangle, (n);", "stack-overflow/call-depth"},
      {"call (a), escape;  ld.param.b64 %d0, [a];  st.u32 [%d0], 1;",
       "invalid-pointer/returned-frame"},
      {"call %out, (a);", "invalid-pointer/function"},
      {allocate + "st.u32 [%d0], 1;  call free, (b);  call poke, (b);", "use-after-free/write"},
      {allocate + "call free, (b);  call free, (b);", "use-after-free/device-double-free"},
      {"st.param.b64 [a], %out;  call free, (a);", "invalid-pointer/device-free"},
      {"mov.u64 %d0, words;  st.param.b64 [a], %d0;  call __assertfail, (a);", "assert/failed"},
      {"trap;", "trap/trap"},
  };
  for (const auto& [body, expected] : cases) {
    run(1, 4, kParameters + body, kFunctions);
    EXPECT_EQ(found(), Names{expected}) << body;
  }
}

TEST_F(Engine, ASwitchTableSendsEachLaneItsOwnWay) {
  run(1, 3, R"(
    table: .branchtargets A, B, A;  brx.idx %t, table;
    A:  mov.u32 %r0, 5;  bra END;
    B:  mov.u32 %r0, 6;
    END:  activemask.b32 %r1;  mad.lo.u32 %r0, %r1, 10, %r0;  st.global.u32 [%mine], %r0;)");
  EXPECT_EQ(first_out(3), (std::vector<std::uint32_t>{75, 76, 75}));
}

TEST_F(Engine, PrintfGoesLaneByLaneAndAFloodEnds) {
  run(1, 3, kParameters + kPrint, kFunctions);
  EXPECT_EQ(printed, "t=0 t=1 t=2 ");
  launch.print_limit = 10'000;
  run(1, 32, kParameters + kPrint + "bra AGAIN;", kFunctions);
  EXPECT_EQ(found(), Names{"output-flood/printf"});
}

class Arguments : public engine::FormatArguments {
 public:
  explicit Arguments(std::deque<std::uint64_t> values) : values_(std::move(values)) {}
  std::uint64_t next(int) override {
    const std::uint64_t value = values_.at(0);
    values_.pop_front();
    return value;
  }
  std::string string_at(std::uint64_t, std::size_t) override { return "text"; }

 private:
  std::deque<std::uint64_t> values_;
};

TEST(Format, FollowsPrintf) {
  Arguments arguments({~0ULL, ~0ULL, 0x4004000000000000, 4, 255, 1, 0, 'c', 0x10});
  EXPECT_EQ(engine::format("%d %llu %05.2f %*x %-5.3s|%s %c %p 100%% %n %", arguments, 100),
            "-1 18446744073709551615 02.50   ff tex  |(null) c 0x10 100% %n %");
}

TEST(Format, AHugeWidthStopsAtTheLimit) {
  Arguments arguments({1});
  EXPECT_EQ(engine::format("%99999999999999999999d%d", arguments, 100).size(), 101);
}

}  // namespace warpbook::sim
