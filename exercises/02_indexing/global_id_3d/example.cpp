// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

static Cases lesson_cases() { return with_blocks({{2, 2, 1}, {8, 4, 2}}, lesson_sizes()); }

TEST(Safe, LessonSizes) { expect_safe(lesson_cases()); }

TEST(Correct, LessonSizes) { expect_correct(lesson_cases()); }

TEST(Correct, ManyThreadsShareTheWork) {
  observe(with_blocks({{8, 4, 2}}, {lesson_sizes().back()}).front()).expect_parallel();
}
