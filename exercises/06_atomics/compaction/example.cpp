// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(kKeepsHalf, lesson_sizes(20'000))); }

TEST(Correct, LessonSizes) { expect_correct(cases(kKeepsHalf, lesson_sizes())); }

TEST(Correct, AllOrNone) {
  const std::vector<Size> sizes = lesson_sizes(20'000);
  expect_correct(cases(compact_between(1, 5000), sizes, {Data::kRandom}, "all positive"));
  expect_correct(cases(compact_between(-2, 0), sizes, {Data::kRandom}, "none positive"));
}

TEST(Technique, ReservesForTheWholeBlock) {
  const Size size = speed_size();
  observe_counters({kKeepsHalf, size})
      .expect_at_most("global_atomics", size.x / 64.0,
                      "There is at most one atomic on global memory for every 64 elements.");
}

TEST(Fast, BeatsOneTicketPerElement) { expect_fast(kKeepsHalf); }
