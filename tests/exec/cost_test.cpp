// What the cost model makes of small kernels that differ in one thing.
#include <algorithm>
#include <cstring>

#include "fixture.h"
#include "protocol/report.h"
#include "sim/model/model.h"

namespace warpbook::sim {
namespace {

class Costs : public Engine {
 protected:
  static constexpr const char* kProduct =
      "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r10, %r11}, {%t, %t}, {%t}, {%r10, "
      "%r11};";

  Costs() { launch.track_definedness = false; }

  double seconds(std::uint32_t blocks, std::uint32_t threads, const std::string& body) {
    const auto meter = model::make_launch_meter(false);
    launch.observers = {meter.get()};
    run(blocks, threads, body, ".shared .align 128 .b8 tile[8192];");
    EXPECT_EQ(found(), Names{});
    record = {};
    meter->describe(record);
    return meter->cost().seconds;
  }
  double counter(const std::string& name) const { return record.counters.counts.at(name); }

  // %r0 counts the rounds.
  static std::string loop(int rounds, const std::string& body) {
    return "mov.u32 %r0, 0; again:" + body + "add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, " +
           std::to_string(rounds) + "; @%p0 bra again;";
  }
  static std::string repeated(int times, const std::string& code) {
    return times == 0 ? "" : code + repeated(times - 1, code);
  }

  records::Launch record;
};

TEST_F(Costs, TensorWorkAndCopiesAreCounted) {
  seconds(1, 64, std::string(kProduct) + R"(
    mov.u32 %r1, tile;  mad.lo.u32 %r2, %t, 16, %r1;  mad.wide.u32 %d0, %t, 16, %out;
    cp.async.cg.shared.global [%r2], [%d0], 16;  cp.async.wait_all;
    mad.lo.u32 %r2, %t, 64, %r1;  ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r3, %r4}, [%r2];
    setp.eq.u32 %p0, %t, 0;  @%p0 cp.async.bulk.global.shared::cta.bulk_group [%raw], [tile], 256;)");
  EXPECT_EQ(counter("tensor_instructions"), 2);
  EXPECT_EQ(counter("tensor_multiply_adds"), 2 * 16 * 8 * 8);
  EXPECT_EQ(counter("cp_async_bytes"), 64 * 16);
  EXPECT_EQ(counter("ldmatrix_requests"), 2);
  EXPECT_EQ(counter("ldmatrix_bank_conflicts"),
            2 * 2 * 3);  // Rows 64 bytes apart take four passes.
  EXPECT_EQ(counter("tma_store_bytes"), 256);
  EXPECT_EQ(counter("tma_load_bytes"), 0);
}

TEST_F(Costs, ACopyThatIsLeftPendingOverlapsTheProducts) {
  const auto with_pending = [&](const std::string& groups) {
    return seconds(1, 32,
                   loop(64, R"(
      mad.lo.u32 %r1, %r0, 32, %t;  mad.wide.u32 %d0, %r1, 16, %out;
      cp.async.cg.shared.global [tile], [%d0], 16;  cp.async.commit_group;
      cp.async.wait_group )" + groups +
                                ";" + repeated(32, kProduct)));
  };
  EXPECT_GT(with_pending("0"), 1.6 * with_pending("1"));
}

TEST_F(Costs, WarpsWithDifferentJobsWorkSideBySide) {
  const std::string job = repeated(200, kProduct);
  const double one_job = seconds(1, 64, job);
  const std::string first = "setp.lt.u32 %p1, %t, 32; @%p1 bra other;" + job + "other:";
  const std::string second = "@!%p1 bra done;" + job + "done:";
  EXPECT_NEAR(seconds(1, 64, first + second), one_job, 0.05 * one_job);
  EXPECT_GT(seconds(1, 64, first + "bar.sync 0;" + second), 1.5 * one_job);
}

TEST_F(Costs, TilesInBandsNeedLessOfDramThanTilesInRows) {
  gpu.sms = 16;
  gpu.max_blocks_per_sm = 1;
  gpu.usable_l2_bytes = 2048;
  gpu.l1_and_shared_bytes_per_sm = gpu.reserved_shared_bytes() + kLineBytes;
  launch.sample_above = launch.sample_instructions = 500;
  // Each of 16 by 16 blocks reads the 1 KB strips of row %r1 and column %r2.
  const auto dram_bytes = [&](const std::string& order) {
    seconds(256, 32, order + loop(8, R"(
      mad.lo.u32 %r3, %r0, 32, %t;
      mad.lo.u32 %r4, %r1, 256, %r3;  mad.wide.u32 %d0, %r4, 4, %out;  ld.global.u32 %r10, [%d0];
      mad.lo.u32 %r4, %r2, 256, %r3;  mad.wide.u32 %d0, %r4, 4, %raw;  ld.global.u32 %r11, [%d0];
      )" + std::string(kProduct)));
    EXPECT_TRUE(result.sampled);
    return counter("dram_bytes");
  };
  EXPECT_NEAR(dram_bytes("shr.u32 %r1, %b, 4;  and.b32 %r2, %b, 15;"), 16 * (1 + 16) * 1024, 8192);
  EXPECT_NEAR(
      dram_bytes("bfe.u32 %r2, %b, 2, 4;  shr.u32 %r1, %b, 6;  bfi.b32 %r1, %r1, %b, 2, 30;"),
      16 * (4 + 4) * 1024, 8192);
}

TEST_F(Costs, BlocksThatASampleLeavesOutWriteNothing) {
  launch.sample_above = launch.sample_instructions = 100;
  for (const char* write : {"st.global.u32 [%mine], 1;", "red.global.add.u32 [%mine], 1;"}) {
    std::memset(output->bytes, 0, output->size);
    seconds(256, 32, std::string(kProduct) + write);
    EXPECT_LT(counter("blocks_run"), 256);
    EXPECT_EQ(std::ranges::count(first_out(kWords), 1U), 32 * counter("blocks_run")) << write;
  }
}

TEST_F(Costs, TheRestOfABlockThatIsTooLongIsForecast) {
  const std::string body = loop(4000, repeated(40, kProduct) + "bar.sync 0;");
  launch.sample_above = launch.sample_instructions = 200'000;
  const double forecast = seconds(132, 256, body);
  EXPECT_TRUE(result.sampled);
  EXPECT_FALSE(result.lower_bound);
  EXPECT_LT(result.instructions, 400'000);
  EXPECT_NEAR(counter("tensor_instructions"), 132 * 8 * 4000 * 40, 1e6);
  launch.sample_above = 2'000'000;
  EXPECT_NEAR(forecast, seconds(132, 256, body), 0.02 * forecast);
  EXPECT_GT(result.instructions, 1'000'000);
}

TEST_F(Costs, ABlockThatTakesItsWorkFromAQueueIsNotForecast) {
  launch.sample_above = launch.sample_instructions = 200'000;
  seconds(132, 32,
          "again: atom.global.add.u32 %r0, [%out], 1;" + repeated(40, kProduct) +
              "setp.lt.u32 %p0, %r0, 1000000; @%p0 bra again;");
  EXPECT_TRUE(result.lower_bound);
}

TEST_F(Costs, WordsThatPtxasMergesCostAsMuchAsAVector) {
  const auto busy = [&](const std::string& loads) {
    seconds(1, 32,
            "mov.u32 %r1, tile;  mad.lo.u32 %r1, %t, 32, %r1;  and.b32 %r2, %t, 16;"
            "mad.lo.u32 %r1, %r2, -32, %r1;" +
                loads);
    return record.limits->at("l1");
  };
  EXPECT_DOUBLE_EQ(busy("ld.shared.u32 %r3, [%r1];  ld.shared.u32 %r4, [%r1+4];"
                        "ld.shared.u32 %r5, [%r1+8];  ld.shared.u32 %r6, [%r1+12];"),
                   busy("ld.shared.v4.u32 {%r3, %r4, %r5, %r6}, [%r1];"));
}

}  // namespace
}  // namespace warpbook::sim
