#include "problem.h"

using namespace warpbook;

TEST(Safe, OneAccount) { expect_safe(cases(multiply_balances, {32, 300}, {Data::kConstant})); }

TEST(Correct, EdgeSizes) {
  expect_correct(
      cases(multiply_balances, {3, 31, 32, 127, 128, 129, 1025}, {Data::kRandom, Data::kSkewed}));
}

TEST(Correct, ManyEvents) { expect_correct({{multiply_balances, 8209}}); }
