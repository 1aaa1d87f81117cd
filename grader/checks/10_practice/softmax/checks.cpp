#include "problem.h"

using namespace warpbook;

TEST(Safe, OtherShapes) { expect_safe(cases(softmax_rows, {{2, 3}, {257, 3}, {4095, 1}})); }

TEST(Correct, OtherShapes) {
  expect_correct(cases(softmax_rows,
                       {{1, 300}, {31, 9}, {256, 4}, {257, 4}, {2049, 3}, {4095, 3}, {5, 4096}}));
}
