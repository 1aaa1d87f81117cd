#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kShapes = {{2, 300}, {33, 2}, {257, 3}, {1024, 1}, {1025, 2}};

TEST(Safe, MoreShapes) { expect_safe(any_rows(kShapes)); }

TEST(Correct, MoreShapes) { expect_correct(any_rows(kShapes)); }

TEST(Correct, ManyFixedRows) { expect_correct({fixed_rows(1100)}); }

TEST(Correct, ManyRows) { expect_correct(any_rows({{3, 1100}})); }

TEST(Correct, AnyInt) {
  expect_correct({with_ints_between(reverse_table(true), "table", {256, 2}, INT_MIN, INT_MAX),
                  with_ints_between(reverse_table(false), "table", {300, 2}, INT_MIN, INT_MAX)});
}
