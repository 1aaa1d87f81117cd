// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(settle_floats, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(settle_floats, lesson_sizes())); }

TEST(Technique, KernelsOverlapCopies) {
  const Evidence run = observe_counters({settle_floats, speed_size()});
  const double hidden =
      std::max(run.overlap("kernel", "copy_in"), run.overlap("kernel", "copy_out"));
  run.expect(hidden >= 0.4, "A copy is under way for at least 40% of the time that kernels run.",
             "an overlap of " + percent_text(hidden));
  // Each of its 1,024 rounds takes an instruction. A sample of the blocks is only nearly right.
  run.expect_at_least("lane_instructions", 0.9 * 1024 * speed_size().x,
                      "Every element goes through the given kernel.");
}

TEST(Fast, BeatsOneStream) { expect_fast(settle_floats); }
