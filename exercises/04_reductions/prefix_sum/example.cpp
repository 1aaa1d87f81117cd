// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(scan_integers, lesson_sizes(20'000))); }

TEST(Correct, LessonSizes) { expect_correct(cases(scan_integers, lesson_sizes())); }

// The totals jump about between minus a billion and a billion, so they need all of an int.
TEST(Correct, LargeTotalsOfBothSigns) {
  const auto jump = [](std::vector<int>& in, Random& random) {
    const std::vector<int> totals = random.integers(in.size(), -1'000'000'000, 1'000'000'000);
    std::adjacent_difference(totals.begin(), totals.end(), in.begin());
  };
  expect_correct({Case(reshaped<int>(scan_integers, "in", jump), 70'001).with("large totals")});
}

TEST(Fast, BeatsDoublingOverTheWholeArray) { expect_fast(scan_integers); }
