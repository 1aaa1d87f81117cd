// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(look_through_glass, lesson_sizes(1000))); }

TEST(Correct, ThePicture) {
  expect_correct({Case(look_through_glass, lesson_sizes().back()).drawn()});
}

TEST(Correct, LessonSizes) { expect_correct(cases(look_through_glass, lesson_sizes(1000))); }

TEST(Technique, PixelsPassThroughSharedMemory) {
  const Evidence seen = observe({look_through_glass, {96, 64}});
  seen.expect_at_least("shared_load_bytes", 96 * 64 * 4,
                       "Every pixel passes through shared memory.");
  seen.expect_parallel();
}
