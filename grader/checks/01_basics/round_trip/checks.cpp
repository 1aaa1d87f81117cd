#include "problem.h"

using namespace warpbook;

TEST(Correct, AroundOneBlock) { expect_correct(cases(sum_squares, {255, 256, 257})); }

TEST(Correct, ALongArray) { expect_correct({{sum_squares, 1'100'003}}); }
