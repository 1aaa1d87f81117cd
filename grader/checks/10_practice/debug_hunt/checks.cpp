#include "problem.h"

using namespace warpbook;

TEST(Correct, OtherShapes) {
  expect_correct(cases(subtract_row_max, {{1, 300}, {127, 5}, {129, 5}, {4099, 60}, {3, 4099}}));
}
