#include "problem.h"

using namespace warpbook;

namespace {

const std::vector<Size> kShapes = {{1, 40}, {40, 1}, {32, 32}, {31, 33}, {257, 3}, {3, 257}};

}  // namespace

TEST(Safe, OddShapes) { expect_safe(cases(trace_spheres(7), kShapes)); }

TEST(Correct, OddShapes) { expect_correct(cases(trace_spheres(33), kShapes)); }

TEST(Correct, LongSides) {
  expect_correct(cases(trace_spheres(7), long_sides({2050, 2050}, {3, 2})));
}
