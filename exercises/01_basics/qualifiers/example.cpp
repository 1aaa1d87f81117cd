// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(count_on_both_sides, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(count_on_both_sides, lesson_sizes())); }

TEST(Correct, ManyThreadsShareTheWork) { observe({count_on_both_sides, 1024}).expect_parallel(); }
