#include "problem.h"

using namespace warpbook;

namespace {

const std::vector<Size> kShapes = {{1, 40}, {40, 1}, {32, 8}, {31, 33}, {257, 3}, {3, 257}};

}  // namespace

TEST(Safe, OddShapes) { expect_safe(after_steps(2, kShapes)); }

TEST(Correct, OddShapes) { expect_correct(after_steps(7, kShapes)); }

TEST(Correct, LongSides) { expect_correct(after_steps(2, long_sides({4099, 4099}, {3, 2}))); }
