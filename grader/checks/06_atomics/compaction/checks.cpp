#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(kKeepsHalf, {33, 512, 513, 1025, 65'537})); }

TEST(Correct, EdgeSizes) {
  expect_correct(cases(kKeepsHalf, edge_sizes(), {Data::kRandom, Data::kSkewed}));
}

// A buffer that is sized for the usual half overflows.
TEST(Correct, AllOfALongArray) {
  expect_correct({Case(compact_between(1, 5000), 1'100'003).with("all positive")});
}
