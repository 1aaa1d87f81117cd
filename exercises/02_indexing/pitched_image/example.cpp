// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(mirror_image, lesson_sizes(1000))); }

TEST(Correct, ThePicture) { expect_correct({Case(mirror_image, lesson_sizes().back()).drawn()}); }

TEST(Correct, LessonSizes) { expect_correct(cases(mirror_image, lesson_sizes(1000))); }

TEST(Correct, ManyThreadsShareTheWork) { observe({mirror_image, {160, 120}}).expect_parallel(); }
