#include "problem.h"

using namespace warpbook;

TEST(Safe, ManyEqualKeys) { expect_safe(cases(count_in_lists, {32, 200}, {Data::kSkewed})); }

TEST(Correct, EdgeSizes) {
  expect_correct(cases(count_in_lists, {3, 31, 32, 127, 128, 129, 513, 1025}));
}

TEST(Correct, OneLongList) {
  const auto collide = [](std::vector<unsigned>& keys, Random&) {
    const auto buckets = static_cast<unsigned>(keys.size() / 4 + 1);
    for (unsigned& key : keys) key -= key % buckets;
  };
  const Problem crowded = reshaped<unsigned>(count_in_lists, "keys", collide);
  expect_correct({Case(crowded, 200).with("all in one bucket")});
}
