// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Correct, LessonSizes) { expect_correct(cases(blur_rings, lesson_sizes(1000))); }

TEST(Correct, Picture) { expect_correct({Case(blur_rings, lesson_sizes().back()).drawn()}); }

TEST(Correct, TechniqueIsTheLibrary) {
  const Evidence run = observe({blur_rings, lesson_sizes(1000).back()});
  int transforms = 0;
  for (const std::string types : {"R2C", "C2R", "C2C", "D2Z", "Z2D", "Z2Z"}) {
    transforms += run.calls("cufftExec" + types);
  }
  run.expect(transforms >= 2, "cuFFT transforms the image forth and back.",
             transforms == 0 ? "no transform" : "one transform");
}
