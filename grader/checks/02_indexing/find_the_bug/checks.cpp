#include "problem.h"

using namespace warpbook;

TEST(Safe, AroundOneBlock) { expect_safe(in_winter({3, 255, 256, 257})); }

TEST(Correct, FarBelowAnyMadeUpMinimum) {
  expect_correct({Case(warmest_between(INT_MIN, INT_MIN + 1000), 257).with("the lowest ints")});
}
