#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(find_largest(), {33, 1025, 65'537}, {Data::kExact})); }

TEST(Correct, EdgeSizes) {
  expect_correct(cases(find_largest(), edge_sizes(), {Data::kRandom, Data::kExact}));
}

TEST(Correct, WideRange) { expect_correct({with_wide_floats(find_largest(), "in", 10'007)}); }

// More blocks than a block can have threads, at one element for each thread.
TEST(Correct, ALongArray) {
  expect_correct({Case(find_largest(largest_last), 1'100'003).with("largest last")});
}
