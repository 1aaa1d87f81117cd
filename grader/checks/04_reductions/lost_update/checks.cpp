#include "problem.h"

using namespace warpbook;

TEST(Safe, EdgeSizes) { expect_safe(cases(kNewPeak, {33, 1025, 4099})); }

TEST(Correct, EdgeSizes) { expect_correct(cases(kNewPeak, edge_sizes())); }

TEST(Correct, FarBelowAnyMadeUpMinimum) {
  const Problem first_batch = watch_batch(1000, INT_MIN);
  expect_correct({with_ints_between(first_batch, "readings", 300, INT_MIN, INT_MIN + 1000)});
}

TEST(Correct, ALongBatch) { expect_correct({{kNewPeak, 1'100'003}}); }
