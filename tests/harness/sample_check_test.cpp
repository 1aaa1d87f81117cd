#include "judge/sample_check.h"

#include <gtest/gtest.h>

#include "launches.h"

namespace warpbook {
namespace {

// Ten blocks of a hundred ran, and wrote their tenth of the output rightly.
class SampledCall : public testing::Test {
 protected:
  std::uint64_t& counter(const std::string& name) {
    return report.launches.front().counters.counts[name];
  }
  void find_wrong(const std::string& name) {
    check.mismatch = {FindingType::kWrongResultValues, {{fact::kBuffer, name}}};
  }

  records::Report report = report_of({launch_of("kernel", {{"blocks", 100},
                                                           {"blocks_run", 10},
                                                           {"global_store_bytes", 4000},
                                                           {"lane_instructions", 90'000}})});
  SampleCheck check = {{{"out", {.bytes = 4000, .compared_share = 0.1}}}, {}, 80'000};
};

TEST_F(SampledCall, ThatIsRightNeedsNoFullRun) {
  EXPECT_FALSE(is_in_doubt(check, report));
  EXPECT_FALSE(certain_mistake(check, report));
}

TEST_F(SampledCall, WithAWrongElementFromItsOnlyKernelIsWrong) {
  find_wrong("out");
  ASSERT_TRUE(certain_mistake(check, report));
  EXPECT_EQ(certain_mistake(check, report)->type, FindingType::kWrongResultValues);
}

TEST_F(SampledCall, WhoseBlocksCooperateIsOnlyInDoubt) {
  find_wrong("out");
  for (const char* name : {"global_atomics", "fences"}) {
    counter(name) = 1;
    EXPECT_TRUE(is_in_doubt(check, report));
    EXPECT_FALSE(certain_mistake(check, report)) << name;
    counter(name) = 0;
  }
}

TEST_F(SampledCall, ThatMayHaveSkippedProductsIsOnlyInDoubt) {
  find_wrong("out");
  counter("tensor_instructions") = 1;
  EXPECT_TRUE(is_in_doubt(check, report));
  EXPECT_FALSE(certain_mistake(check, report));
}

TEST_F(SampledCall, WhoseLengthWasForecastIsJudgedByItsMultiplyAddsAlone) {
  find_wrong("out");
  counter("blocks_forecast") = 1;
  counter("global_store_bytes") = 0;
  EXPECT_FALSE(certain_mistake(check, report));
  counter("lane_instructions") = 30'000;
  EXPECT_TRUE(certain_mistake(check, report));
}

TEST_F(SampledCall, WithOtherWorkBesideItsKernelIsOnlyInDoubt) {
  find_wrong("out");
  report.timeline.emplace_back();
  EXPECT_TRUE(is_in_doubt(check, report));
  EXPECT_FALSE(certain_mistake(check, report));
}

TEST_F(SampledCall, WithAWrongReportedNumberIsOnlyInDoubt) {
  find_wrong("the sum");
  EXPECT_TRUE(is_in_doubt(check, report));
  EXPECT_FALSE(certain_mistake(check, report));
}

TEST_F(SampledCall, ThatWroteLessThanItsShareIsInDoubt) {
  check.outputs["out"].compared_share = 0.05;
  EXPECT_TRUE(is_in_doubt(check, report));
}

TEST_F(SampledCall, ThatCopiesOnlyPartOfAnOutputBackIsInDoubt) {
  report.timeline.push_back({});
  report.timeline.back().destination = "out";
  report.timeline.back().bytes = 3996;
  EXPECT_TRUE(is_in_doubt(check, report));
}

TEST_F(SampledCall, WhoseGridIsOneBlockShortIsInDoubt) {
  counter("global_store_bytes") = 3960;
  EXPECT_TRUE(is_in_doubt(check, report));
}

TEST_F(SampledCall, WithTooFewStoresIsInDoubtAndThenWrong) {
  counter("global_store_bytes") = 2000;
  EXPECT_TRUE(is_in_doubt(check, report));
  EXPECT_FALSE(certain_mistake(check, report));
  counter("global_store_bytes") = 900;
  EXPECT_TRUE(certain_mistake(check, report));
  check.outputs["out"].was_poison = false;  // An update in place may change few elements.
  EXPECT_FALSE(certain_mistake(check, report));
}

TEST_F(SampledCall, WithTooFewMultiplyAddsIsWrong) {
  counter("lane_instructions") = 30'000;
  EXPECT_TRUE(certain_mistake(check, report));
  counter("tensor_multiply_adds") = 80'000;
  EXPECT_FALSE(certain_mistake(check, report));
}

TEST_F(SampledCall, ThatWasCutShortIsNeverWrong) {
  find_wrong("out");
  counter("lane_instructions") = counter("global_store_bytes") = 0;
  report.launches.front().lower_bound = true;
  EXPECT_FALSE(certain_mistake(check, report));
}

}  // namespace
}  // namespace warpbook
