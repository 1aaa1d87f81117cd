// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(after_steps(3, lesson_sizes(10'000))); }

TEST(Correct, Picture) {
  expect_correct({Case(heat_round_pipe(24, /*rings=*/true), lesson_sizes().back()).drawn()});
}

TEST(Correct, OddAndEvenSteps) {
  for (const int steps : {1, 2, 5}) expect_correct(after_steps(steps, lesson_sizes(10'000)));
}

TEST(Technique, TheTextureHandlesTheEdges) {
  // In a single row, two neighbours of every cell lie beyond an edge.
  constexpr int kCells = 256, kSteps = 4;
  const Evidence run = observe({heat_round_pipe(kSteps), {kCells, 1}});
  run.expect_at_least("texture_fetches", (3 * kCells + 3) * kSteps,
                      "The neighbours are fetched through a texture, also those beyond an edge.");
}

TEST(Technique, ManyThreadsShareTheWork) {
  observe({heat_round_pipe(2), {64, 64}}).expect_parallel();
}
