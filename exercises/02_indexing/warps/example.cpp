// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(scramble_for(3), lesson_sizes(1000))); }

TEST(Correct, LessonSizes) { expect_correct(cases(scramble_for(3), lesson_sizes())); }

TEST(Technique, LanesAgree) {
  const Evidence seen = observe_counters({scramble_for(256), 1 << 20});
  const double lanes = seen.total("lane_instructions") / seen.total("warp_instructions");
  seen.expect(lanes >= 24, "On average, at least 24 lanes of 32 take part in an instruction.",
              number_text(lanes) + " lanes at work");
}

// Every block does the same work, so a small sample of them gives the modelled time.
TEST(Fast, BeatsDivergentWarps) { expect_fast(scramble_for(256), Data::kRandom, 3'000'000); }
