// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(greet, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(greet, lesson_sizes())); }

TEST(Technique, EachThreadPrintsItsOwnLine) {
  const Size size = lesson_sizes().back();
  const Evidence seen = observe({greet, size});
  const auto& launches = seen.launches();
  const bool has_shape =
      launches.size() == 1 && launches[0].grid[0] == size.x && launches[0].block[0] == size.y;
  seen.expect(has_shape, "There is one launch, of `blocks` blocks with `threads` threads each.",
              launches_text(launches));
  if (!has_shape) return;
  // No call of printf takes fewer instructions than this.
  seen.expect_at_least("lane_instructions", 4.0 * size.x * size.y, "The kernel does the printing.");
  seen.expect_parallel();
}
