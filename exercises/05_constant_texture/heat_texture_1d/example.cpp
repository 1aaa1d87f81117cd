// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(after_steps(3, lesson_sizes(10'000))); }

TEST(Correct, Picture) {
  expect_correct({Case(heat_plate(30, /*rings=*/true), lesson_sizes().back()).drawn()});
}

TEST(Correct, OddAndEvenSteps) {
  for (const int steps : {1, 2, 5}) expect_correct(after_steps(steps, lesson_sizes(10'000)));
}

TEST(Technique, FetchesThroughATexture) {
  constexpr int kSide = 64, kSteps = 8, kCells = kSide * kSide;
  const Evidence run = observe({heat_plate(kSteps), {kSide, kSide}});
  const std::string claim = "Every step fetches the neighbours through a texture.";
  run.expect_at_least("texture_fetches", kCells * kSteps, claim);
  // This leaves room for a plain load of the cell itself, and for a kernel that copies.
  run.expect_at_most("global_load_bytes", 2 * sizeof(float) * kCells * kSteps, claim);
  run.expect_parallel();
}
