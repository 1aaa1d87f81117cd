// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(time_work, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(time_work, lesson_sizes())); }

// On the simulator even beside a GPU, because there only events can tell the device's time.
TEST(Correct, UsesEvents) { observe({time_work, 2}); }
