#include "problem.h"

using namespace warpbook;

TEST(Correct, OtherShapes) {
  expect_correct(
      cases_on({{1, 3, 0}, {3, 2, 1, 0}}, diffuse_on, {{1, 2, 9}, {256, 1, 3}, {257, 3, 2}}));
}

TEST(Correct, ManyRows) { expect_correct(cases_on({{1, 3, 0}}, diffuse_on, {{3, 700, 2}})); }
