#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kShapes = {{16, 16}, {33, 17}, {64, 32}, {1, 70}, {1030, 1}};

TEST(Safe, MoreShapes) { expect_safe(cases(draw_julia_set, kShapes)); }

TEST(Correct, MoreShapes) { expect_correct(cases(draw_julia_set, kShapes)); }

TEST(Correct, LongSides) {
  expect_correct(cases(draw_julia_set, long_sides({4096, 4096}, {3, 2})));
}
