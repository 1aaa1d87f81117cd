// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases(trace_spheres(20), lesson_sizes(10'000))); }

TEST(Correct, Picture) { expect_correct({Case(trace_spheres(60), lesson_sizes().back()).drawn()}); }

TEST(Correct, LessonSizes) { expect_correct(cases(trace_spheres(20), lesson_sizes(10'000))); }

// The fullest scene comes first, so that spheres left over from it would show.
TEST(Correct, FullAndNearlyEmptyScenes) {
  expect_correct({Case(trace_spheres(256), {70, 37}).with("256 spheres"),
                  Case(trace_spheres(1), {70, 37}).with("1 sphere")});
}

TEST(Correct, TheLastSphereInFront) {
  const auto raise = [](std::vector<Sphere>& scene, Random&) { scene.back().z = 100; };
  const Problem full = reshaped<Sphere>(trace_spheres(256), "spheres", raise);
  expect_correct({Case(full, {70, 37}).with("256 spheres, the last in front")});
}

TEST(Correct, FarAway) {
  const auto lower = [](std::vector<Sphere>& scene, Random&) { scene.front().z = -2e6F; };
  const Problem far = reshaped<Sphere>(trace_spheres(1), "spheres", lower);
  expect_correct({Case(far, {70, 37}).with("1 sphere, at z = -2000000")});
}

TEST(Technique, SceneInConstantMemory) {
  const Size size(64, 64);
  const Evidence run = observe({trace_spheres(200), size});
  run.expect_at_least("constant_bytes",
                      std::max<double>(size.x * size.y, run.total("global_load_bytes")),
                      "The kernel reads the spheres from a __constant__ variable.");
  run.expect_parallel();
}
