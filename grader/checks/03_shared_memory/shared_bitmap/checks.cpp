#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kShapes = {{15, 17}, {17, 47}, {64, 32}, {1, 70}, {70, 1}};

TEST(Safe, MoreShapes) { expect_safe(cases(look_through_glass, kShapes)); }

TEST(Correct, MoreShapes) { expect_correct(cases(look_through_glass, kShapes)); }

TEST(Correct, LongSides) {
  expect_correct(cases(look_through_glass, long_sides({4096, 4096}, {3, 2})));
}
