// Damaged asynchronous instructions and tensor maps must end in a refusal, a finding or a result.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>
#include <regex>

#include "fixture.h"
#include "sim/checkers/asynchronous/checker.h"
#include "sim/checkers/races.h"
#include "sim/core/tensor_map.h"

namespace warpbook::sim {
namespace {

class AsyncFuzz : public Engine {
 protected:
  enum Ending { kRefused, kFinding, kClean };

  // %r0 and %d0 are a tile, %r1 and %d1 an mbarrier, and %r2 and %r3 the two in the other block.
  Ending attempt(const std::string& instruction) {
    const auto races = make_race_checker(log), async_work = make_async_checker(log);
    launch.observers = {races.get(), async_work.get()};
    launch.cluster = {2, 1, 1};
    try {
      run(2, 3,
          ".shared .align 1024 .b8 tile[4096];  .shared .align 8 .b64 full;"
          "mov.u32 %r0, tile;  mov.u32 %r1, full;  cvta.shared.u64 %d0, tile;"
          "cvta.shared.u64 %d1, full;  xor.b32 %r4, %b, 1;  mov.b16 %h0, 3;  mov.b64 %d2, 0;"
          "mapa.shared::cluster.u32 %r2, %r0, %r4;  mapa.shared::cluster.u32 %r3, %r1, %r4;"
          "setp.eq.u32 %p0, %t, 0;  @%p0 mbarrier.init.shared.b64 [%r1], 4;"
          "setp.eq.and.u32 %p0, %b, 0, %p0;  barrier.cluster.arrive;  barrier.cluster.wait;\n" +
              instruction + ";\n barrier.cluster.arrive;  barrier.cluster.wait;");
    } catch (const Unsupported&) {
      return kRefused;
    }
    return std::ranges::all_of(log.findings(), &Finding::is_note) ? kClean : kFinding;
  }

  std::uint64_t below(std::uint64_t limit) { return random() % limit; }
  template <typename T>
  T one_of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  // The environment may ask for a longer run, under a sanitiser say.
  const int trials = std::getenv("WARPBOOK_FUZZ_TRIALS") != nullptr
                         ? std::stoi(std::getenv("WARPBOOK_FUZZ_TRIALS"))
                         : 1500;
  std::mt19937_64 random{1};
  std::array<int, 3> endings{};
};

TEST_F(AsyncFuzz, InstructionsWithWordsSwappedDroppedAndAdded) {
  const std::string counted = ".mbarrier::complete_tx::bytes";
  const std::vector<std::string> forms = {
      "cp.async.ca.shared.global [%r0+16], [%out+32], 16, 4",
      "cp.async.cg.shared.global.L2::cache_hint [%r0], [%out], 16, %p0, %d2",
      "cp.async.mbarrier.arrive.noinc.b64 [%d1]",
      "cp.async.wait_group 1",
      "cp.async.bulk.wait_group.read 0",
      "cp.async.bulk.shared::cluster.global" + counted +
          ".multicast::cluster [%r0], [%out], 64, [%r1], %h0",
      "cp.async.bulk.shared::cluster.shared::cta" + counted + " [%r2], [%r0+64], 64, [%r3]",
      "cp.reduce.async.bulk.global.shared::cta.bulk_group.min.f16 [%out], [%r0], 32",
      "cp.async.bulk.tensor.2d.shared::cta.global" + counted + " [%r0], [%raw, {4, %t}], [%r1]",
      "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%raw, {0, 1}], [%r0]",
      "st.async.shared::cluster" + counted + ".v2.b32 [%r2], {%t, 7}, [%r3]",
      "red.async.relaxed.cluster" + counted + ".add.u64 [%d0], %d2, [%d1]",
      "mbarrier.init.shared.b64 [%r0], 5",
      "mbarrier.inval.b64 [%d1]",
      "mbarrier.arrive.noComplete.shared.b64 %d2, [%r1], 1",
      "mbarrier.arrive_drop.expect_tx.shared::cluster.b64 _, [%r3], 16",
      "mbarrier.complete_tx.shared.b64 [%r1], 16",
      "mbarrier.try_wait.parity.shared.b64 %p1, [%r1], 1, 100",
      "mbarrier.test_wait.b64 %p1, [%d1], %d2",
      "mbarrier.pending_count.b64 %r5, %d2",
      "elect.sync %r5|%p1, 7",
      "mapa.u64 %d3, %d0, 1;  ld.u32 %r5, [%d3+8]",
      "getctarank.shared::cluster.u32 %r5, %r2",
      "barrier.cluster.arrive.relaxed.aligned",
      "fence.proxy.async.shared::cta",
  };
  const TensorMap map{.address = output->base,
                      .sizes = {16, 16},
                      .strides = {64},
                      .box = {8, 4},
                      .steps = {1, 1},
                      .rank = 2,
                      .type = TensorType::kU32};
  std::memcpy(raw->bytes, &map, sizeof map);
  const std::regex modifier(R"(\.[\w:]+)"), operand(R"(%\w+|\b\d+\b)"), listed(R"(, [^,]+)");
  const auto matches = [](const std::string& text, const std::regex& pattern) {
    return std::vector<std::smatch>(std::sregex_iterator(text.begin(), text.end(), pattern),
                                    std::sregex_iterator());
  };
  const std::vector<std::string> extremes = {"0", "-1", "-16", "4096", "0x7ffffff0", "%r9", "_"};
  for (const std::string& form : forms) ASSERT_NE(attempt(form), kRefused) << form;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = one_of(forms);
    for (int change = 0; change <= trial % 3; ++change) {
      const std::regex& pattern =
          *one_of<const std::regex*>({&modifier, &operand, &operand, &listed});
      const std::string donor = one_of(forms);
      const auto own = matches(text, pattern), others = matches(donor, pattern);
      if (own.empty()) continue;
      const std::smatch place = one_of(own);
      std::string word = others.empty() || below(4) == 0 ? "" : one_of(others).str();
      if (&pattern == &operand && (word.empty() || below(4) == 0)) word = one_of(extremes);
      text.replace(place.position(), &pattern != &operand && below(4) == 0 ? 0 : place.length(),
                   word);
    }
    SCOPED_TRACE(text);
    ++endings[attempt(text)];
  }
  for (const int count : endings) EXPECT_GT(count, trials / 20);
}

TEST_F(AsyncFuzz, TensorMapsWithFlippedBits) {
  for (int trial = 0; trial < trials; ++trial) {
    TensorMap map{.address = output->base + 16 * below(64),
                  .rank = static_cast<std::uint8_t>(1 + below(TensorMap::kMaxRank)),
                  .type = static_cast<TensorType>(below(13)),
                  .swizzle = static_cast<std::uint8_t>(below(4))};
    std::string corner;
    for (int axis = 0; axis < map.rank; ++axis) {
      map.sizes[axis] = 1 + below(axis == 0 ? 40 : 4);
      map.box[axis] = axis == 0 ? (16 << below(2)) / map.element_bytes() : 1 + below(3);
      map.steps[axis] = 1 + below(2);
      if (axis > 0) map.strides[axis - 1] = 16 * below(40);
      corner += (axis == 0 ? "" : ", ") +
                one_of<std::string>({"0", "0", "0", "0", "0", "1", "16", "-16", "0x7ffffff0"});
    }
    std::memcpy(raw->bytes, &map, sizeof map);
    for (int flip = 0; flip < trial % 4; ++flip)
      raw->bytes[below(sizeof map)] ^= std::byte{1} << below(8);

    const std::string tensor = "[%raw, {" + corner + "}]";
    const std::string text = one_of<std::string>(
        {"@%p0 cp.async.bulk.tensor.shared::cluster.global [%r0], " + tensor + ", [%r1]",
         "@%p0 cp.async.bulk.tensor.global.shared::cta " + tensor + ", [%r0+128]",
         "@%p0 cp.reduce.async.bulk.tensor.global.shared::cta.max " + tensor + ", [%r0]"});
    SCOPED_TRACE(std::to_string(trial) + ": " + text);
    ++endings[attempt(text)];
  }
  EXPECT_EQ(endings[kRefused], 0);
  EXPECT_GT(endings[kFinding], trials / 10);
  EXPECT_GT(endings[kClean], trials / 10);
}

}  // namespace
}  // namespace warpbook::sim
