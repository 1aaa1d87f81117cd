// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

static void expect_card_well_used(Size shape) {
  const Evidence seen = observe_counters({scale_table, shape});
  const auto elements = static_cast<double>(shape.count());
  seen.expect_at_most("global_store_requests", elements / 24,
                      "A warp stores at least 24 elements at a time.");
  seen.expect_at_most("threads", 2 * elements, "There are at most two threads for each element.");
  double occupancy = 0;
  for (const KernelLaunch& launch : seen.launches()) {
    occupancy = std::max(occupancy, launch.counters.at("occupancy"));
  }
  seen.expect(occupancy >= 0.6, "Occupancy is at least 60%.",
              percent_text(occupancy) + " of the warp slots in use");
}

TEST(Safe, LessonSizes) { expect_safe(cases(scale_table, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(scale_table, lesson_sizes())); }

TEST(Technique, TallTable) { expect_card_well_used(speed_size()); }

TEST(Technique, WideTable) { expect_card_well_used({1 << 22, 1}); }

TEST(Fast, BeatsOneBlockPerRow) { expect_fast(scale_table, Data::kRandom, 3'000'000); }
