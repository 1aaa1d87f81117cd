#include "problem.h"

using namespace warpbook;

static Cases more_cases() {
  return with_blocks({{3, 5, 7}, {1, 1, 64}, {16, 8, 8}}, {{6, 15, 14}, {17, 2, 65}});
}

TEST(Safe, MoreShapes) { expect_safe(more_cases()); }

TEST(Correct, MoreShapes) { expect_correct(more_cases()); }

TEST(Correct, LongSides) {
  expect_correct(with_blocks({{4, 2, 2}}, long_sides({2100, 2100, 2100}, {5, 3, 2})));
}
