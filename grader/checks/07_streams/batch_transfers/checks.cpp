#include "problem.h"

using namespace warpbook;

TEST(Correct, OtherRowCounts) { expect_correct(cases(upload_rows, {3, 31, 257, 4099})); }

TEST(Correct, EmptyEndsAndAHugeRow) {
  const auto upload = [](Trial& trial) { expect_packed(trial, {0, 0, 5, 300'007, 0, 3, 0}); };
  expect_correct({Case(upload, 7).with("empty ends and a huge row")});
}
