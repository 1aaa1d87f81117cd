#include "problem.h"

using namespace warpbook;

TEST(Safe, ManyEqualKeys) { expect_safe(cases(count_in_lists, {32, 200}, {Data::kSkewed})); }

TEST(Correct, EdgeSizes) {
  expect_correct(cases(count_in_lists, {3, 31, 32, 127, 128, 129, 513, 1025}));
}

TEST(Correct, LongLists) {
  expect_correct({Case([](Trial& trial) { count_in_buckets(trial, 2); }, 200).with("2 buckets")});
}
