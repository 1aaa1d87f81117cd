// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, FixedRows) { expect_safe({fixed_rows(1), fixed_rows(5)}); }

TEST(Safe, AnyRows) { expect_safe(any_rows(lesson_sizes())); }

TEST(Correct, FixedRows) { expect_correct({fixed_rows(1), fixed_rows(5)}); }

TEST(Correct, AnyRows) { expect_correct(any_rows(lesson_sizes())); }

TEST(Technique, RowsPassThroughSharedMemory) {
  for (const Case& chosen : {fixed_rows(5), any_rows({{1000, 4}})[0], any_rows({{3000, 2}})[0]}) {
    const Evidence seen = observe(chosen);
    const double row_bytes = chosen.size.x * 4.0;
    seen.expect_at_least("shared_load_bytes", row_bytes * chosen.size.y,
                         "Every element passes through shared memory.");
    for (const KernelLaunch& launch : seen.launches()) {
      const auto reserved = static_cast<double>(launch.shared_bytes);
      seen.expect(reserved <= 2 * row_bytes, "A block reserves at most twice what its row needs.",
                  number_text(reserved) + " bytes for a row of " + number_text(row_bytes));
    }
    seen.expect_parallel();
    if (HasFailure()) return;
  }
}
