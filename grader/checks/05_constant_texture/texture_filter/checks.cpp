#include "problem.h"

using namespace warpbook;

namespace {

const std::vector<Size> kShapes = {{1, 40}, {40, 1}, {32, 32}, {31, 33}, {257, 3}, {3, 257}};

}  // namespace

TEST(Safe, OddShapes) { expect_safe(cases(rotate_by(90, 1), kShapes)); }

TEST(Correct, OddShapes) { expect_correct(cases(rotate_by(-77, 0.4), kShapes)); }

// Turned by so little that the whole strip stays in view.
TEST(Correct, LongSides) {
  expect_correct(cases(rotate_by(0.05, 0.9), long_sides(speed_size(), {5, 4})));
}
