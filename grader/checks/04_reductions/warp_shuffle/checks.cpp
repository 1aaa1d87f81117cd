#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(sum_floats, {2, 130, 1024, 1025, 65'537})); }

TEST(Correct, EdgeSizes) { expect_correct(cases(sum_floats, edge_sizes(), {Data::kExact})); }

TEST(Correct, UnevenData) {
  expect_correct(cases(sum_floats, {1000}, {Data::kSkewed, Data::kConstant}));
}

TEST(Correct, WideRange) { expect_correct({with_wide_floats(sum_floats, "in", 1000)}); }
