#include "problem.h"

using namespace warpbook;

TEST(Correct, OtherShapes) { expect_correct(cases(blur_rings, {{3, 64}, {64, 64}, {50, 101}})); }

TEST(Correct, LongSides) { expect_correct(cases(blur_rings, long_sides({1100, 1100}, {6, 4}))); }
