#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kShapes = {{1, 50}, {256, 1}, {1025, 3}, {40, 2000}};

TEST(Safe, MoreShapes) { expect_safe(cases(find_verdicts, kShapes)); }

TEST(Correct, MoreShapes) { expect_correct(cases(find_verdicts, kShapes, kAllData)); }

// With so many reviews, a counter of 16 bits wraps round to less than the others.
TEST(Correct, LongSides) {
  expect_correct(cases(find_verdicts, long_sides({300'007, 69'300}, {3, 2}), {Data::kSkewed}));
}
