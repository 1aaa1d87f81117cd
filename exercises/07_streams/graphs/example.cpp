// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(advance_ring, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(advance_ring, lesson_sizes())); }

TEST(Technique, RecordsOnceAndReplays) {
  const Evidence run = observe({advance_ring, lesson_sizes().back()});
  double replayed = 0;
  for (const Operation& each : run.timeline()) replayed += each.in_graph ? 1 : 0;
  replayed /= static_cast<double>(run.timeline().size());
  run.expect(replayed >= 0.75, "At least three launches in four come from a graph.",
             percent_text(replayed) + " of the work replayed");
  const int made =
      std::max(run.calls("cudaStreamEndCapture"), run.calls("cudaGraphInstantiate") +
                                                      run.calls("cudaGraphInstantiateWithFlags") +
                                                      run.calls("cudaGraphInstantiateWithParams"));
  run.expect(made <= 2, "Ten frames need at most two graphs.",
             std::to_string(made) + " graphs captured or instantiated");
}

TEST(Fast, BeatsSingleLaunches) { expect_fast(advance_ring); }
