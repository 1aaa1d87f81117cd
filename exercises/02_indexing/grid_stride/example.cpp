// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

static Cases lesson_cases() { return on_grids({{1, 1}, {2, 3}, {12, 128}}, lesson_sizes()); }

TEST(Safe, LessonSizes) { expect_safe(lesson_cases()); }

TEST(Correct, LessonSizes) { expect_correct(lesson_cases()); }

TEST(Technique, TheGridSweepsTheArray) {
  const Case chosen = on_grids({{12, 128}}, {lesson_sizes().back()}).front();
  const Evidence seen = observe(chosen);
  const auto& launches = seen.launches();
  seen.expect(launches.size() == 1 && launches[0].grid[0] == 12 && launches[0].block[0] == 128,
              "There is one launch, on the grid that was given.", launches_text(launches));
  // Memory is read in sectors of eight floats, so the two arrays take n / 4. Allow twice that.
  seen.expect_at_most("global_load_sectors", chosen.size.x / 2.0,
                      "Neighbouring threads take neighbouring elements.");
  seen.expect_parallel();
}
