#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(multiply_and_add, {2, 33, 513, 1025, 140'001})); }

TEST(Correct, EdgeSizes) { expect_correct(cases(multiply_and_add, edge_sizes(), {Data::kExact})); }

TEST(Correct, UnevenData) {
  expect_correct(cases(multiply_and_add, {1000}, {Data::kSkewed, Data::kConstant}));
}

TEST(Correct, ALongArray) { expect_correct({{multiply_and_add, 1'100'003, Data::kExact}}); }

TEST(Correct, WideRange) { expect_correct({with_wide_floats(multiply_and_add, "a", 1000)}); }
