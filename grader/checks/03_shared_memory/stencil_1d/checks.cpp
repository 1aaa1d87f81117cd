#include "problem.h"

using namespace warpbook;

TEST(Safe, AroundBlockSizes) { expect_safe(at_radii({1, 129}, {33, 256, 1025})); }

TEST(Correct, AroundBlockSizes) { expect_correct(at_radii({1, 129, 257}, {33, 256, 1025, 4099})); }

TEST(Correct, ManyBlocks) { expect_correct(at_radii({3}, {300'007})); }

TEST(Correct, LargeValuesOfBothSigns) {
  expect_correct(
      {with_ints_between(sum_windows(2), "in", 300, -400'000'000, 400'000'000).with("radius 2")});
}
