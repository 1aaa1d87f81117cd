// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

namespace {

void expect_correct_on(void (*reshape)(std::vector<float>&), const std::string& detail) {
  expect_correct(cases(find_largest(reshape), lesson_sizes(), {Data::kRandom}, detail));
}

void far_below_zero(std::vector<float>& in) {
  for (float& value : in) value = (value - 2) * 1e38F;
}

// It wins by its last bit, and comes again at the end, where it must lose.
Problem largest_at(int place) {
  return reshaped<float>(find_largest(), "in", [=](std::vector<float>& in, Random&) {
    for (std::size_t i = 0; i < in.size(); i += 3) in[i] = 1;
    in[place] = in.back() = std::nextafter(1.0F, 2.0F);
  });
}

}  // namespace

TEST(Safe, LessonSizes) { expect_safe(cases(find_largest(), lesson_sizes(20'000))); }

TEST(Correct, LessonSizes) { expect_correct(cases(find_largest(), lesson_sizes())); }

TEST(Correct, FirstOfTies) { expect_correct_on(late_ties, "many ties"); }

TEST(Correct, AllNegative) { expect_correct_on(all_negative, "all negative"); }

TEST(Correct, AllMinusInfinity) { expect_correct_on(all_minus_infinity, "all minus infinity"); }

TEST(Correct, LargestLast) { expect_correct_on(largest_last, "largest last"); }

TEST(Correct, FarBelowZero) { expect_correct_on(far_below_zero, "all below -1e38"); }

TEST(Correct, LargestAnywhere) { expect_correct(cases_at(largest_at, 4099, "the largest")); }

TEST(Correct, ManyThreadsShareTheWork) { observe({find_largest(), 100'003}).expect_parallel(); }
