#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(sum_groups, {2, 33, 129, 513})); }

TEST(Correct, EdgeSizes) { expect_correct(cases(sum_groups, edge_sizes(), {Data::kExact})); }

TEST(Correct, UnevenData) {
  expect_correct(cases(sum_groups, {1000}, {Data::kSkewed, Data::kConstant}));
}

TEST(Correct, WideRange) { expect_correct({with_wide_floats(sum_groups, "in", 1000)}); }
