#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(count_bytes, edge_sizes())); }

TEST(Correct, EdgeSizes) {
  expect_correct(cases(count_bytes, edge_sizes(), {Data::kRandom, Data::kConstant}));
}

// One bin gets every byte, which overflows a narrow counter that is rarely emptied.
TEST(Correct, OneValueAtFullSize) {
  expect_correct({{count_bytes, speed_size(), Data::kConstant}});
}
