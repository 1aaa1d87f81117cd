// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(dot_under_a_lock, lesson_sizes())); }

TEST(Correct, LessonSizes) {
  expect_correct(cases(dot_under_a_lock, lesson_sizes(), {Data::kRandom, Data::kExact}));
}

// These two mistakes show only under an unlucky schedule, so they are found by counting.
TEST(Technique, TakesTurnsThroughTheMutex) {
  constexpr int kCount = 300'000;
  const Evidence run = observe({dot_under_a_lock, kCount});
  double turns = 0;
  for (const KernelLaunch& launch : run.launches()) {
    if (launch.buffers.contains("mutex")) turns += launch.counters.at("blocks");
  }
  run.expect(run.traffic("mutex").written > 0, "The blocks take turns through *mutex.",
             "no kernel write to the mutex");
  if (turns == 0) return;
  run.expect(turns > 1, "Several blocks take turns.", "a single block");
  run.expect_parallel();

  // One atomic a turn may be the one that unlocks, if the mutex is also read by plain loads.
  const double atomics = run.total("global_atomics");
  const bool loads_mutex = run.total("global_load_bytes") >= 2 * sizeof(float) * (kCount + turns);
  run.expect(run.total("compare_and_swaps") >= turns || atomics >= (loads_mutex ? 2 : 1) * turns,
             "The mutex is tested and taken in one atomic step.",
             number_text(atomics) + " atomics in " + number_text(turns) + " turns");
  // Atomics that acquire and release need no fence, and without either there is a race.
  const double fences = run.total("fences");
  run.expect(fences == 0 || fences >= 2 * turns,
             "Each turn has a fence after locking, and another before unlocking.",
             number_text(fences) + " fences in " + number_text(turns) + " turns");
}
