#include "warpbook/data.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>

namespace warpbook {
namespace {

TEST(TellingPlaces, LieInEachLaneAndWarpAndAtBothEnds) {
  const std::vector<int> places = telling_places(5000);
  std::set<int> lanes, warps;
  for (const int place : places) {
    lanes.insert(place % 32);
    if (place < 4096) warps.insert(place / 32);
  }
  EXPECT_EQ(lanes.size(), 32);
  EXPECT_EQ(warps.size(), 128);
  EXPECT_EQ(places.front(), 0);
  EXPECT_EQ(places.back(), 4999);
  EXPECT_EQ(telling_places(1), std::vector{0});
  EXPECT_LT(telling_places(INT_MAX).size(), 200);
}

TEST(WideFloats, SpanTheirRangeWithBothSigns) {
  const std::vector<float> values = Random(1).wide_floats(2000, 20);
  const auto magnitude = [](float value) { return std::abs(value); };
  const auto [least, most] = std::ranges::minmax(values, {}, magnitude);
  EXPECT_EQ(std::ilogb(least), -20);
  EXPECT_EQ(std::ilogb(most), 19);
  EXPECT_LT(std::ranges::min(values), -0x1p18F);
  EXPECT_GT(std::ranges::max(values), 0x1p18F);
}

TEST(Size, ReadsOneToThreeExtents) {
  EXPECT_EQ(Size::parse("257").label(), "n = 257");
  EXPECT_EQ(Size::parse("37x19").count(), 703);
  EXPECT_EQ(Size::parse("5x4x3").label(), "5x4x3");
  for (const char* text : {"", "x", "3x", "-1", "1x2x3x4", "1.5", "99999999999"}) {
    EXPECT_THROW(Size::parse(text), std::invalid_argument) << text;
  }
}

TEST(Random, RepeatsForOneSeedOnly) {
  EXPECT_EQ(Random(7).floats(33), Random(7).floats(33));
  EXPECT_NE(Random(7).floats(33), Random(8).floats(33));
}

TEST(Random, IntegersReachBothEndsAndNoFurther) {
  const std::vector<int> values = Random(1).integers(500, -2, 2);
  EXPECT_EQ(std::set(values.begin(), values.end()), (std::set{-2, -1, 0, 1, 2}));
  const std::vector<int> wide = Random(1).integers(500, INT_MIN, INT_MAX);
  EXPECT_LT(*std::min_element(wide.begin(), wide.end()), INT_MIN / 2);
  EXPECT_GT(*std::max_element(wide.begin(), wide.end()), INT_MAX / 2);
}

TEST(Random, ExactFloatsAreNeverZero) {
  const std::vector<float> values = Random(1).floats(500, Data::kExact);
  EXPECT_EQ(std::set(values.begin(), values.end()), (std::set<float>{-2, -1, 1, 2}));
}

TEST(Random, SkewedBytesAreMostlyOneValue) {
  std::vector<std::uint8_t> bytes = Random(1).bytes(1000, Data::kSkewed);
  std::sort(bytes.begin(), bytes.end());
  const auto common = std::count(bytes.begin(), bytes.end(), bytes[500]);
  EXPECT_GT(common, 900);
  EXPECT_LT(common, 1000);
}

}  // namespace
}  // namespace warpbook
