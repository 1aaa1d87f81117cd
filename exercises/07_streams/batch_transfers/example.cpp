// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(upload_rows, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(upload_rows, lesson_sizes(), kAllData)); }

TEST(Technique, FewCopies) {
  const Evidence run = observe({upload_rows, lesson_sizes().back()});
  const std::size_t transfers = run.timeline().size();
  run.expect(transfers <= 16, "A thousand rows take at most 16 copies or launches.",
             std::to_string(transfers) + " operations");
}

TEST(Fast, BeatsACopyForEachRow) { expect_fast(upload_rows); }
