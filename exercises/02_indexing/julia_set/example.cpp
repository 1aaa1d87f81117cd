// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(draw_julia_set, lesson_sizes(1000))); }

TEST(Correct, ThePicture) { expect_correct({Case(draw_julia_set, lesson_sizes().back()).drawn()}); }

TEST(Correct, LessonSizes) { expect_correct(cases(draw_julia_set, lesson_sizes(1000))); }

TEST(Technique, LaunchesInTwoDimensions) {
  const Evidence seen = observe({draw_julia_set, {130, 130}});
  const auto is_flat = [](const KernelLaunch& launch) {
    return std::min({launch.grid[0], launch.grid[1], launch.block[0], launch.block[1]}) == 1;
  };
  seen.expect(!std::all_of(seen.launches().begin(), seen.launches().end(), is_flat),
              "The grid and its blocks both extend in x and in y.", launches_text(seen.launches()));
  seen.expect_parallel();
}
