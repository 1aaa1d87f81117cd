#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(kNewPeak, {33, 1025, 4099})); }

TEST(Correct, EdgeSizes) { expect_correct(cases(kNewPeak, edge_sizes())); }

TEST(Correct, FarBelowAnyMadeUpMinimum) {
  expect_correct(
      {Case(watch_batch(INT_MIN, INT_MIN + 1000, INT_MIN), 300).with("the lowest ints")});
}

TEST(Correct, ALongBatch) {
  expect_correct({Case(peak_at(1'100'000), 1'100'003).with("the peak at 1100000")});
}
