// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(churn_branches, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(churn_branches, lesson_sizes())); }

TEST(Technique, BranchesOverlapAndTheHostNeverWaits) {
  const Evidence run = observe({churn_branches, {32, speed_size().y}});
  const int waits = run.host_waits() + run.host_polls();
  run.expect(waits == 0, "The host never waits for the device.",
             std::to_string(waits) + " calls that synchronise or poll");
  double kernel_seconds = 0;
  for (const KernelLaunch& launch : run.launches()) kernel_seconds += launch.seconds;
  const double side_by_side = kernel_seconds / run.seconds();
  run.expect(side_by_side >= 2, "On average, at least two kernels are running.",
             number_text(side_by_side) + " at a time");
}

TEST(Fast, BeatsOneStream) { expect_fast(churn_branches); }
