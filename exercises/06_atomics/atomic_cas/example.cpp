// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

namespace {

const Case kNan = Case(multiply_by_nan, 40).with("a factor is NaN");

}  // namespace

TEST(Safe, LessonSizes) { expect_safe(cases(multiply_balances, lesson_sizes())); }

TEST(Safe, EndsOnNan) { expect_safe({kNan}); }

TEST(Correct, LessonSizes) { expect_correct(cases(multiply_balances, lesson_sizes(), kAllData)); }

TEST(Correct, KeepsNan) { expect_correct({kNan}); }

TEST(Technique, ComparesAndSwaps) {
  const Evidence run = observe({multiply_balances, 2000});
  run.expect_at_least("compare_and_swaps", kAccounts,
                      "The balances are updated by compare and swap.");
  run.expect_parallel();
}
