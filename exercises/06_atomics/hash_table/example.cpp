// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(count_in_lists, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(count_in_lists, lesson_sizes())); }

TEST(Correct, ManyEqualKeys) {
  expect_correct(cases(count_in_lists, lesson_sizes(300), {Data::kSkewed, Data::kConstant}));
}

TEST(Correct, NoKeyStandsForNone) {
  const auto plant = [](std::vector<unsigned>& keys, Random&) {
    keys[3] = keys[30] = 0;
    keys[17] = UINT_MAX;
  };
  const Problem extremes = reshaped<unsigned>(count_in_lists, "keys", plant);
  expect_correct({Case(extremes, 33).with("the lowest and the highest key")});
}

TEST(Technique, ALockForEachBucket) {
  // These keys fall into about 80 of 101 buckets.
  const Evidence run = observe({count_in_lists, 400});
  const double locks = run.traffic("table.locks").written / sizeof(int);
  run.expect(locks >= 40, "Different buckets use different locks of table.locks.",
             number_text(locks) + " locks in use for 101 buckets");
}

TEST(Technique, ManyThreadsShareTheWork) { observe({count_in_lists, 2000}).expect_parallel(); }

TEST(Fast, BeatsOneLock) { expect_fast(count_in_lists); }
