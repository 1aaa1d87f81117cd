// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(multiply_and_add, lesson_sizes(20'000))); }

// Whole numbers add up without rounding, so a single lost element shows.
TEST(Correct, LessonSizes) {
  expect_correct(cases(multiply_and_add, lesson_sizes(), {Data::kRandom, Data::kExact}));
}

TEST(Technique, ATreeInEachBlock) {
  const Evidence run = observe({multiply_and_add, 65'536});
  const double threads = run.total("threads"), blocks = run.total("blocks");
  const double written = run.total("global_store_bytes") / 4 + run.total("global_atomics");
  run.expect(written <= std::min(3 * blocks, threads / 8),
             "A block of many threads writes about one value to global memory.",
             number_text(written) + " values from " + number_text(blocks) + " blocks");
  // One thread that walks through all the slots needs a load instruction for each.
  const double slots_stored = run.total("shared_store_bytes") / 4;
  const std::string claim = "The threads of a block share the work of adding up its slots.";
  run.expect_at_most("shared_load_requests", threads / 2 + slots_stored / 4, claim);
  run.expect_at_most("shared_atomics", threads / 8, claim);
  run.expect_parallel();
}
