// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(find_verdicts, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(find_verdicts, lesson_sizes(), kAllData)); }

TEST(Technique, CountersStayInRegisters) {
  const Size size = lesson_sizes().back();
  const Evidence seen = observe({find_verdicts, size});
  seen.expect_at_most("local_load_requests", 0, "No access goes to local memory.");
  // Counters in memory would be written for each review. The results are written once.
  const double writes = seen.total("global_store_requests") + seen.total("shared_store_requests") +
                        seen.total("global_atomic_requests") + seen.total("shared_atomics") / 32;
  seen.expect(writes <= static_cast<double>(size.count()) / 32 / 4,
              "The counters are in no other memory either.",
              number_text(writes) + " writes by warps");
  seen.expect_parallel();
}
