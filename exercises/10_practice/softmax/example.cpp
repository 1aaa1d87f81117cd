// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(softmax_rows, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(softmax_rows, lesson_sizes(), kAllData)); }

TEST(Correct, OneScoreTowers) {
  expect_correct({spiked_rows(33), spiked_rows(1000), spiked_rows(4096)});
}

TEST(Technique, OnePassOverMemory) {
  const Size size = lesson_sizes().back();
  const Evidence run = observe({softmax_rows, size});
  const double bytes = static_cast<double>(size.count()) * sizeof(float);
  run.expect_at_most("global_load_bytes", 1.25 * bytes,
                     "Each element is read from global memory once.");
  run.expect_at_most("global_store_bytes", 1.25 * bytes, "Each element is written once.");
}

TEST(Fast, BeatsThreeKernels) { expect_fast(softmax_rows); }
