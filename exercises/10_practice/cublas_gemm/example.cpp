// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Correct, LessonSizes) {
  expect_correct(cases(multiply_matrices, lesson_sizes(), {Data::kRandom, Data::kExact}));
}

TEST(Correct, TechniqueIsTheLibrary) {
  const Evidence run = observe({multiply_matrices, lesson_sizes().back()});
  // The library's work shows as a launch with the name of its call.
  const auto is_product = [&](const KernelLaunch& launch) {
    const std::string& name = launch.kernel;
    const bool multiplies = name.find("gem") != name.npos || name.find("Gemm") != name.npos;
    return multiplies && run.calls(name) > 0;
  };
  run.expect(std::ranges::any_of(run.launches(), is_product), "cuBLAS works the product out.",
             "no call of cublasSgemm or its like");
}

TEST(Fast, BeatsAPlainKernel) { expect_fast(multiply_matrices, Data::kExact); }
