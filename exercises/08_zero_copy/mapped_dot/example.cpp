// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(dot_floats, lesson_sizes())); }

TEST(Correct, LessonSizes) {
  expect_correct(cases(dot_floats, lesson_sizes(), {Data::kRandom, Data::kExact}));
}

TEST(Technique, ReadsTheInputsInPlace) {
  const Size size = lesson_sizes().back();
  const Evidence run = observe({dot_floats, size});
  run.expect_at_least("host_load_bytes", 2.0 * size.x * sizeof(float),
                      "Kernels read both inputs straight from host memory.");
  run.expect_parallel();
}
