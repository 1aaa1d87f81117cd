#include "problem.h"

using namespace warpbook;

TEST(Correct, OtherShapes) {
  expect_correct(cases(multiply_matrices, {{1, 100, 7}, {100, 1, 7}, {50, 60, 1}, {64, 64, 64}}));
}

TEST(Correct, LongSides) {
  expect_correct(cases(multiply_matrices, long_sides(speed_size(), {33, 5, 9}), {Data::kExact}));
}
