#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kShapes = {{31, 33}, {33, 31}, {64, 96}, {1, 1025}, {1025, 1}};

TEST(Safe, MoreShapes) { expect_safe(cases(transpose, kShapes)); }

TEST(Correct, MoreShapes) { expect_correct(cases(transpose, kShapes)); }

TEST(Correct, LongSides) { expect_correct(cases(transpose, long_sides({16'384, 16'384}, {5, 3}))); }
