// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(sum_squares, lesson_sizes())); }

TEST(Correct, LessonSizes) {
  expect_correct(cases(sum_squares, lesson_sizes(), {Data::kRandom, Data::kExact}));
}

TEST(Technique, MovesLittleMoreThanTheMatrix) {
  const Size size = lesson_sizes().back();
  const Evidence run = observe({sum_squares, size});
  const double sectors = static_cast<double>(size.count()) * sizeof(float) / 32;
  run.expect_at_most("global_load_sectors", 2 * sectors,
                     "Loads touch at most twice the sectors that the matrix fills.");
  run.expect_at_most("global_store_sectors", sectors / 2,
                     "Stores touch at most half the sectors that the matrix fills.");
}

TEST(Fast, BeatsTheStub) { expect_fast(sum_squares); }
