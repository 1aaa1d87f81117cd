// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(in_summer(lesson_sizes())); }

TEST(Correct, Summer) { expect_correct(in_summer(lesson_sizes())); }

TEST(Correct, Winter) { expect_correct(in_winter(lesson_sizes())); }

// Only the two ends show whether the ring is closed, and only if the warmest station is there.
TEST(Correct, ManySmallRings) { expect_correct(cases(warmest_between(-999, 999), edge_sizes())); }

TEST(Correct, FarBelowAnyMadeUpMinimum) {
  expect_correct({Case(warmest_between(INT_MIN, INT_MIN + 1000), 5).with("the lowest ints")});
}

TEST(Correct, ManyThreadsShareTheWork) { observe(in_summer({20'000}).front()).expect_parallel(); }
