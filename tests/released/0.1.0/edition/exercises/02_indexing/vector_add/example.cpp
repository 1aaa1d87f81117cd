// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(add_vectors, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(add_vectors, lesson_sizes(), kAllData)); }

TEST(Fast, BeatsOneThreadPerBlock) { expect_fast(add_vectors); }
