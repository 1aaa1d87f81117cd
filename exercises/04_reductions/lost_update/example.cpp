// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

// Only the reading at this place is above zero.
static Problem peak_at(int place) {
  return reshaped<int>(kNewPeak, "readings", [=](std::vector<int>& readings, Random& random) {
    readings[place] = random.integer(1, INT_MAX);
  });
}

TEST(Safe, LessonSizes) { expect_safe(cases(kNewPeak, lesson_sizes(20'000))); }

TEST(Correct, LessonSizes) { expect_correct(cases(kNewPeak, lesson_sizes(), kAllData)); }

TEST(Correct, KeepsAnEarlierPeak) {
  expect_correct(cases(kOldPeakStands, {1, 257}, {Data::kRandom}, "a higher peak before"));
}

TEST(Correct, PeakAnywhere) { expect_correct(cases_at(peak_at, 1100, "the peak")); }

TEST(Correct, ManyThreadsShareTheWork) { observe({kNewPeak, 20'000}).expect_parallel(); }
