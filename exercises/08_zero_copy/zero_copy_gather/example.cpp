// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(gather_a_few, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(gather_a_few, lesson_sizes(), kAllData)); }

TEST(Technique, ReadsTheTableInPlace) {
  const Size size = lesson_sizes().back();
  const Evidence run = observe({gather_a_few, size});
  run.expect_at_least("host_load_bytes", sparse_count(size.x) * sizeof(float) / 2.0,
                      "Kernels read the entries straight from host memory.");
  const double moved = run.bytes_moved("copy_in") + run.total("host_load_bytes");
  run.expect(moved <= size.x * sizeof(float) / 10.0, "At most a tenth of the table crosses PCIe.",
             number_text(moved) + " bytes sent");
}

TEST(Fast, BeatsUploadingTheTable) { expect_fast(gather_a_few); }
