#include "problem.h"

using namespace warpbook;

TEST(Safe, OtherShapes) { expect_safe(cases(sum_squares, {{1, 300}, {31, 9}, {4099, 1}})); }

TEST(Correct, OtherShapes) {
  expect_correct(
      cases(sum_squares, {{1, 300}, {31, 9}, {256, 256}, {4099, 3}, {3, 4099}}, {Data::kExact}));
}

TEST(Correct, WideRange) { expect_correct({with_wide_floats(sum_squares, "matrix", {100, 9})}); }
