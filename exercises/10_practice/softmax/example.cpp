// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

// One score in each row towers over the rest, so that a shift by anything less overflows, even in
// a double. There is a row for each place in which it might be overlooked.
static Case spiked_rows(int width) {
  const std::vector<int> places = telling_places(width);
  const auto spike = [=](std::vector<float>& in, Random& random) {
    for (std::size_t y = 0; y < places.size(); ++y) {
      in[y * width + places[y]] += random.real(1000, 4000);
    }
  };
  const Size size(width, static_cast<int>(places.size()));
  return Case(reshaped<float>(softmax_rows, "in", spike), size).with("a spike in each row");
}

static Case scores_near(int level) {
  const auto shift = [=](std::vector<float>& in, Random&) {
    for (float& score : in) score += static_cast<float>(level);
  };
  const Case shifted(reshaped<float>(softmax_rows, "in", shift), {300, 1});
  return shifted.with("scores near " + std::to_string(level));
}

TEST(Safe, LessonSizes) { expect_safe(cases(softmax_rows, lesson_sizes())); }

TEST(Correct, LessonSizes) { expect_correct(cases(softmax_rows, lesson_sizes(), kAllData)); }

TEST(Correct, OneScoreTowers) {
  expect_correct({spiked_rows(33), spiked_rows(1000), spiked_rows(4096)});
}

TEST(Correct, FarFromZero) {
  expect_correct({scores_near(20'000), scores_near(-20'000), scores_near(-1'100'000'000)});
}

TEST(Technique, OnePassOverMemory) {
  const Size size = lesson_sizes().back();
  const Evidence run = observe({softmax_rows, size});
  const double bytes = static_cast<double>(size.count()) * sizeof(float);
  run.expect_at_most("global_load_bytes", 1.25 * bytes,
                     "Each element is read from global memory once.");
  run.expect_at_most("global_store_bytes", 1.25 * bytes, "Each element is written once.");
}

TEST(Fast, BeatsThreeKernels) { expect_fast(softmax_rows); }
