#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kShapes = {{31, 33}, {33, 31}, {96, 64}, {1, 1025}, {1025, 1}};

TEST(Safe, MoreShapes) { expect_safe(cases(turn_clockwise, kShapes)); }

TEST(Correct, MoreShapes) { expect_correct(cases(turn_clockwise, kShapes)); }

TEST(Correct, LongSides) {
  expect_correct(cases(turn_clockwise, long_sides({16'384, 16'384}, {5, 3})));
}
