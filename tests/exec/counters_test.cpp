// The counters of kernels that are small enough to count by hand.
#include "fixture.h"
#include "protocol/report.h"
#include "sim/model/model.h"

namespace warpbook::sim {
namespace {

class Counters : public Engine {
 protected:
  // Of one block.
  std::map<std::string, std::uint64_t> count(std::uint32_t threads, const std::string& body) {
    const auto meter = model::make_launch_meter(false);
    launch.observers = {meter.get()};
    run(1, threads, body);
    records::Launch record;
    meter->describe(record);
    return record.counters.counts;
  }
};

TEST_F(Counters, OnlyTheLanesThatAGuardLetsThroughTouchSectors) {
  const auto counters = count(64, "setp.lt.u32 %p0, %t, 40;  @%p0 st.global.u32 [%mine], %t;");
  EXPECT_EQ(counters.at("global_store_requests"), 2);
  EXPECT_EQ(counters.at("global_store_sectors"), 5);
  EXPECT_EQ(counters.at("global_store_bytes"), 160);
  EXPECT_EQ(counters.at("global_load_requests"), 0);
}

TEST_F(Counters, AMultiplyAddIsTwoFloatOperationsAndIntegersAreNone) {
  const auto counters = count(40, R"(
    .reg .f32 %x;
    cvt.rn.f32.u32 %x, %t;
    fma.rn.f32 %x, %x, %x, %x;
    sub.f32 %x, %x, 0f3F800000;
    mad.lo.u32 %r0, %t, %t, %t;
    st.global.f32 [%mine], %x;)");
  EXPECT_EQ(counters.at("float_operations"), 3 * 40);
}

TEST_F(Counters, AWarpSyncIsNoBarrierAndAVoteIsNoShuffle) {
  const auto counters = count(64, R"(
    bar.sync 0;
    bar.warp.sync -1;
    shfl.sync.bfly.b32 %r0, %t, 1, 31, -1;
    setp.eq.u32 %p0, %r0, 0;
    vote.sync.any.pred %p1, %p0, -1;)");
  EXPECT_EQ(counters.at("barriers"), 2);
  EXPECT_EQ(counters.at("shuffles"), 2);
}

}  // namespace
}  // namespace warpbook::sim
