// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(age_for(2), lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(age_for(3), lesson_sizes())); }

// Converting costs the same in both runs, so the difference between them is what frames cost.
TEST(Technique, FramesAreCoalesced) {
  constexpr int kFrames = 16;
  const Size size = lesson_sizes().back();
  const Evidence without = observe(Case(age_for(0), size).with("no frames"));
  const Evidence with = observe(Case(age_for(kFrames), size).with("16 frames"));
  for (const std::string access : {"load", "store"}) {
    const std::string counter = "global_" + access + "_sectors";
    const double sectors = (with.total(counter) - without.total(counter)) / kFrames;
    with.expect(sectors <= size.x / 4.0,
                "A frame " + access + "s at most one sector for every four particles.",
                number_text(sectors) + " sectors for " + number_text(size.x) + " particles");
  }
  const auto updates = [](const Evidence& run) {
    return run.total("global_store_bytes") / sizeof(float) + run.total("global_atomics");
  };
  const double in_a_frame = (updates(with) - updates(without)) / kFrames;
  with.expect(in_a_frame >= size.x, "A frame updates every particle.",
              number_text(in_a_frame) + " updates for " + number_text(size.x) + " particles");
}

TEST(Fast, BeatsArrayOfStructures) { expect_fast(age_for(24), Data::kRandom, 3'000'000); }
