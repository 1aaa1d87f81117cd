#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(sum_floats, edge_sizes())); }

TEST(Correct, EdgeSizes) {
  expect_correct(cases(sum_floats, edge_sizes(), {Data::kRandom, Data::kExact}));
}

TEST(Correct, WideRange) { expect_correct({with_wide_floats(sum_floats, "in", 1000)}); }
