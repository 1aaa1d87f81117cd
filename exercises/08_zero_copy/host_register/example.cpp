// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(take_turns, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(take_turns, lesson_sizes())); }

TEST(Technique, RegistersOnceAndWorksInPlace) {
  const Size size = lesson_sizes().back();
  const Evidence run = observe({take_turns, size});
  const int registrations = run.calls("cudaHostRegister");
  run.expect(registrations == 1, "The array is registered once.",
             std::to_string(registrations) + " calls of cudaHostRegister");
  run.expect_at_least("host_store_bytes", static_cast<double>(size.count() * sizeof(unsigned)),
                      "Kernels write straight into host memory in every round.");
}

TEST(Fast, BeatsPageableCopies) { expect_fast(take_turns); }
