// The instruction table, and the descriptions that observers get from it.
#include <type_traits>

#include "fixture.h"
#include "sim/decode/builder.h"
#include "sim/execute/state.h"
#include "sim/model/model.h"

namespace warpbook::sim {
namespace {

using namespace engine;

static_assert(!std::is_default_constructible_v<Cost>);
static_assert(!std::is_default_constructible_v<InstructionInfo>);

class Descriptions : public Observer {
 public:
  void on_launch_begin(const LaunchInfo& launch) override {
    for (const InstructionInfo& info : launch.instructions)
      by_spelling_.emplace(info.spelling, info);
  }
  const InstructionInfo& of(const std::string& spelling) const { return by_spelling_.at(spelling); }

 private:
  std::map<std::string, InstructionInfo> by_spelling_;
};

// A made-up instruction with the shape of wgmma: `accumulate {d0, d1, ...}, a` adds a * k to dk.
constexpr int kAccumulators = 300;

void accumulate(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const Op& op = op_of(operands);
  const Warp& warp = warp_of(registers);
  each_lane(active, [&](int lane) {
    const std::uint64_t step = warp.get(op.sources().back(), lane);
    for (int k = 0; k < op.destinations; ++k) {
      warp.set(op.results()[k], lane, warp.get(op.source(k), lane) + step * k);
    }
  });
}

InstructionInfo decode_accumulate(Builder& builder, const ptx::Instruction& instruction) {
  std::vector<Register> results;
  std::vector<Register> sources;
  for (const ptx::Operand& item : items_of(operand_at(instruction, 0))) {
    results.push_back(builder.destination(item, Storage::kNarrow));
    sources.push_back(builder.source(item, Storage::kNarrow));
  }
  sources.push_back(builder.source(operand_at(instruction, 1), Storage::kNarrow));
  builder.emit(accumulate, results, sources).taint_flow = TaintFlow::kOpaque;
  return InstructionInfo({Unit::kHalf, 1e6});
}

// Sets every accumulator to 7, accumulates `step`, and stores accumulator k to out[k].
std::string accumulating_kernel(const std::string& step) {
  std::string before = ".reg .b32 %a<" + std::to_string(kAccumulators) + ">;";
  std::string list;
  std::string after;
  for (int k = 0; k < kAccumulators; ++k) {
    const std::string name = "%a" + std::to_string(k);
    before += "mov.u32 " + name + ", 7;";
    list += (k == 0 ? "" : ", ") + name;
    after += "st.global.u32 [%out+" + std::to_string(4 * k) + "], " + name + ";";
  }
  return before + step + "accumulate {" + list + "}, %r0;" + after;
}

TEST_F(Engine, AnInstructionMayHaveHundredsOfOperands) {
  table.add({{"accumulate", decode_accumulate}});
  Descriptions descriptions;
  const auto meter = model::make_launch_meter(false);
  launch.observers = {&descriptions, meter.get()};
  run(1, 1, accumulating_kernel("mov.u32 %r0, 3;"));
  EXPECT_EQ(found(), Names{});
  for (int k = 0; k < kAccumulators; ++k) ASSERT_EQ(out(k), 7 + 3 * k) << k;
  EXPECT_EQ(descriptions.of("accumulate").writes.size(), kAccumulators);
  EXPECT_EQ(descriptions.of("accumulate").reads.size(), kAccumulators + 1);
  EXPECT_GT(meter->cost().seconds, 1e6 * h100().cycle_seconds());
}

TEST_F(Engine, TheLastOfHundredsOfOperandsTaintsEveryResult) {
  table.add({{"accumulate", decode_accumulate}});
  run(1, 1, accumulating_kernel("ld.global.u32 %r0, [%raw];"));
  ASSERT_EQ(found(), Names{"uninitialized/read-before-write"});
  EXPECT_EQ(finding().count, kAccumulators);
}

TEST_F(Engine, AnOpcodeCannotBeDefinedTwice) {
  EXPECT_THROW(table.add({{"ld", decode_accumulate}}), InternalError);
}

TEST_F(Engine, ObserversGetEachInstructionsDescription) {
  Descriptions descriptions;
  launch.observers = {&descriptions};
  run(1, 32, R"(
    setp.lt.u32 %p0, %t, 8;
    @%p0 atom.acquire.cta.global.max.s32 %r0, [%mine+4], 5;
    bar.sync 1, 32;
    bar.warp.sync -1;
    nanosleep.u32 %t;)");
  const InstructionInfo& atomic = descriptions.of("atom.acquire.cta.global.max.s32");
  ASSERT_TRUE(atomic.is(AccessKind::kAtomic));
  EXPECT_EQ(atomic.memory->atomic, AtomicOperation::kMax);
  EXPECT_EQ(atomic.memory->ordering, Ordering::kAcquire);
  EXPECT_EQ(atomic.memory->scope, Scope::kBlock);
  EXPECT_EQ(atomic.address_offset, 4);
  EXPECT_EQ(atomic.inputs.back().integer, 5U);
  const ValueId mine = descriptions.of("mad.wide.u32").writes.at(0);
  const ValueId guard = descriptions.of("setp.lt.u32").writes.at(0);
  EXPECT_EQ(atomic.reads, (std::vector{mine, guard}));
  EXPECT_TRUE(descriptions.of("bar.sync").barrier.value().has_thread_count);
  EXPECT_FALSE(descriptions.of("bar.warp.sync").barrier);
  EXPECT_EQ(descriptions.of("nanosleep.u32").reads.size(), 1);
  EXPECT_EQ(descriptions.of("nanosleep.u32").writes.size(), 0);
}

TEST_F(Engine, TheEngineAndTheModelTakeTheirGpuFromTheCaller) {
  const auto seconds_on = [&](int sms) {
    gpu.sms = sms;
    const auto meter = model::make_launch_meter(false);
    launch.observers = {meter.get()};
    run(256, 32, "mov.u32 %r0, %nsmid;  st.global.u32 [%mine], %r0;");
    EXPECT_EQ(out(0), sms);
    return meter->cost().seconds;
  };
  EXPECT_GT(seconds_on(1), seconds_on(132));
}

}  // namespace
}  // namespace warpbook::sim
