#include "judge/timed.h"

#include <gtest/gtest.h>

namespace warpbook {
namespace {

TEST(Timed, SamplesThatWaitedAreLeftOut) {
  const Timed timed{records::Basis::kMeasured, {{7, 4}, {5, 0.001}, {8, 4}}};
  EXPECT_EQ(timed.seconds(), std::vector<double>{5});
  EXPECT_FALSE(timed.is_disturbed());
}

TEST(Timed, IfAllWaitedAllCountAndItSaysSo) {
  const Timed timed{records::Basis::kMeasured, {{7, 4}, {8, 4}}};
  EXPECT_EQ(timed.seconds(), (std::vector<double>{7, 8}));
  EXPECT_TRUE(timed.is_disturbed());
}

}  // namespace
}  // namespace warpbook
