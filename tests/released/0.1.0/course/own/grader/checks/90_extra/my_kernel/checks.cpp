#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(negate_floats, edge_sizes())); }

TEST(Correct, EdgeSizes) { expect_correct(cases(negate_floats, edge_sizes())); }
