// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(at_radii({0, 2, 32}, lesson_sizes())); }

TEST(Safe, HaloWiderThanAnyBlock) { expect_safe(at_radii({1024}, {257})); }

TEST(Correct, LessonSizes) { expect_correct(at_radii({0, 2, 32, 1024}, lesson_sizes())); }

TEST(Technique, InputsAreShared) {
  constexpr int kElements = 16'384;
  constexpr double kBytes = 4.0 * kElements;
  const Evidence seen = observe(at_radii({32}, {kElements})[0]);
  seen.expect_at_most("global_load_bytes", 4 * kBytes,
                      "On average, each input is loaded from global memory at most four times.");
  seen.expect_at_least("shared_store_bytes", kBytes, "The inputs go into shared memory.");
  seen.expect_parallel();
}
