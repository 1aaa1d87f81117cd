// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(sum_squares, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(sum_squares, lesson_sizes())); }

TEST(Correct, ManyThreadsShareTheWork) { observe({sum_squares, 20'000}).expect_parallel(); }
