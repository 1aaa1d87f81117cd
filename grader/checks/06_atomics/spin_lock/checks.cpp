#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(dot_under_a_lock, {33, 512, 4099})); }

TEST(Correct, EdgeSizes) { expect_correct(cases(dot_under_a_lock, edge_sizes(), {Data::kExact})); }

TEST(Correct, ALongArray) { expect_correct({{dot_under_a_lock, 1'100'003, Data::kExact}}); }

TEST(Correct, WideRange) { expect_correct({with_wide_floats(dot_under_a_lock, "a", 1000)}); }
