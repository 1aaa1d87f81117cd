#include "problem.h"

using namespace warpbook;

namespace {

const std::vector<Size> kShapes = {{1, 40}, {40, 1}, {32, 8}, {31, 33}, {257, 3}, {3, 257}};

}  // namespace

TEST(Safe, OddShapes) { expect_safe(cases(convolve_noise, kShapes)); }

TEST(Correct, OddShapes) { expect_correct(cases(convolve_noise, kShapes, {Data::kExact})); }

TEST(Correct, LongSides) {
  expect_correct(cases(convolve_noise, long_sides(speed_size(), {3, 2}), {Data::kExact}));
}
