#include "problem.h"

using namespace warpbook;

// Values that need every bit of an int, among them both of its ends.
static void compact_any_ints(Trial& trial) {
  std::vector<int> kept = trial.random().integers(trial.size().x, INT_MIN, INT_MAX);
  kept.front() = INT_MIN;
  kept.back() = INT_MAX;
  trial.input("in", kept);
  trial.number("n", trial.size().x);
  trial.run();

  std::erase_if(kept, [](int value) { return value <= 0; });
  trial.expect_equal("count", std::vector{static_cast<int>(kept.size())});
  const auto out = trial.output<int>("out").first(kept.size());
  trial.expect(std::is_permutation(out.begin(), out.end(), kept.begin()),
               "The output starts with the positive inputs, each once.", "other values");
}

TEST(Safe, EdgeSizes) { expect_safe(cases(kKeepsHalf, {33, 512, 513, 1025, 65'537})); }

TEST(Correct, EdgeSizes) {
  expect_correct(cases(kKeepsHalf, edge_sizes(), {Data::kRandom, Data::kSkewed}));
}

// A buffer that is sized for the usual half overflows.
TEST(Correct, AllOfALongArray) {
  expect_correct({Case(compact_between(1, 5000), 1'100'003).with("all positive")});
}

TEST(Correct, AnyInt) { expect_correct({Case(compact_any_ints, 1000).with("any int")}); }
