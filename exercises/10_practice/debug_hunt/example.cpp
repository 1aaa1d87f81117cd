// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(subtract_row_max, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(subtract_row_max, lesson_sizes())); }

TEST(Correct, ManyThreadsShareTheWork) {
  observe({subtract_row_max, lesson_sizes().back()}).expect_parallel();
}
