// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(negate_floats, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(negate_floats, lesson_sizes(), kAllData)); }

TEST(Fast, BeatsOneThreadPerBlock) { expect_fast(negate_floats); }
