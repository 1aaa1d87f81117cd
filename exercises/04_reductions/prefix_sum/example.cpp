// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(scan_integers, lesson_sizes(20'000))); }

TEST(Correct, LessonSizes) { expect_correct(cases(scan_integers, lesson_sizes())); }

TEST(Correct, LargeTotalsOfBothSigns) {
  expect_correct({Case(scan_large_integers, 70'001).with("large totals")});
}

TEST(Fast, BeatsDoublingOverTheWholeArray) { expect_fast(scan_integers); }
