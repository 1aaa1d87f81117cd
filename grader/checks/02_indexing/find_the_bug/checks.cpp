#include "problem.h"

using namespace warpbook;

TEST(Safe, AroundOneBlock) { expect_safe(in_winter({3, 255, 256, 257})); }

TEST(Correct, ALongRing) { expect_correct(in_winter({2'100'001})); }
