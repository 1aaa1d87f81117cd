// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(double_floats, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(double_floats, lesson_sizes())); }

TEST(Technique, CopiesFromPinnedMemory) {
  const Evidence run = observe({double_floats, lesson_sizes().back()});
  run.expect(run.pageable_bytes() == 0, "No copy starts or ends in pageable memory.",
             number_text(run.pageable_bytes()) + " bytes of pageable memory copied");
  const double sent = run.bytes_moved("copy_in") + run.total("host_load_bytes");
  run.expect(sent >= static_cast<double>(lesson_sizes().back().count() * sizeof(float)),
             "All the values start in pinned host memory.",
             number_text(sent) + " bytes cross PCIe to the device");
}

TEST(Fast, BeatsPageableMemory) { expect_fast(double_floats); }
