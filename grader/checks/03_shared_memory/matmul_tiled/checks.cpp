#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kShapes = {
    {31, 33, 32}, {64, 32, 33}, {1, 1, 300}, {300, 2, 1}, {2, 300, 5}};

TEST(Safe, MoreShapes) { expect_safe(cases(multiply_matrices, kShapes)); }

TEST(Correct, MoreShapes) { expect_correct(cases(multiply_matrices, kShapes, {Data::kExact})); }

TEST(Correct, LongSides) {
  expect_correct(
      cases(multiply_matrices, long_sides({4096, 4096, 4096}, {9, 5, 33}), {Data::kExact}));
}
