#include "problem.h"

using namespace warpbook;

TEST(Safe, ManyEqualKeys) { expect_safe(cases(kFullTable, {32, 513}, {Data::kSkewed})); }

TEST(Correct, EdgeSizes) { expect_correct(cases(kRoomyTable, edge_sizes())); }

TEST(Correct, LongProbes) {
  expect_correct({Case(tally_in_slots(1, 1500), 3000).with("a large full table")});
}
