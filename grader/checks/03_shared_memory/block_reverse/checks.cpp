#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kShapes = {{2, 300}, {33, 2}, {257, 3}, {1024, 1}, {1025, 2}};

TEST(Safe, MoreShapes) { expect_safe(any_rows(kShapes)); }

TEST(Correct, MoreShapes) { expect_correct(any_rows(kShapes)); }

TEST(Correct, ManyFixedRows) { expect_correct({fixed_rows(1100)}); }

TEST(Correct, ManyRows) { expect_correct(any_rows({{3, 1100}})); }

TEST(Correct, AnyInt) {
  expect_correct({Case(reverse_table(true, INT_MIN, INT_MAX), {256, 2}).with("fixed rows, any int"),
                  Case(reverse_table(false, INT_MIN, INT_MAX), {300, 2}).with("any int")});
}
