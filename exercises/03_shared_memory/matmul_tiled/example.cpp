// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(multiply_matrices, lesson_sizes())); }

// Whole numbers add up without rounding, so a single lost product shows.
TEST(Correct, LessonSizes) {
  expect_correct(cases(multiply_matrices, lesson_sizes(), {Data::kRandom, Data::kExact}));
}

TEST(Technique, LoadsAreReused) {
  constexpr int kSide = 128;
  constexpr double kMatrixBytes = 4.0 * kSide * kSide;
  const Evidence seen = observe({multiply_matrices, {kSide, kSide, kSide}});
  seen.expect_at_most("global_load_bytes", 2 * kMatrixBytes * kSide / 8,
                      "At most an eighth of the plain kernel's loads go to global memory.");
  seen.expect_at_least("shared_store_bytes", kMatrixBytes, "The tiles are in shared memory.");
  // A sector holds 32 bytes, and a scattered load uses four of them.
  seen.expect_at_most("global_load_sectors", seen.total("global_load_bytes") / 16,
                      "The loads are coalesced: neighbouring lanes read neighbouring floats.");
  seen.expect_parallel();
}
