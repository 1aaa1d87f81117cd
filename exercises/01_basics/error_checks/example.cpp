// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

static Cases each_step_failing() {
  return failing({{"cudaMalloc", 1, kOutOfMemory},
                  {"cudaMalloc", 2, kOutOfMemory},
                  {"cudaMemcpy", 1, kInvalidValue},
                  {"launch", 1, kRefused},
                  {"cudaDeviceSynchronize", 1, kKernelFailed},
                  {"cudaMemcpy", 2, kKernelFailed}});
}

TEST(Safe, NothingFails) { expect_safe(cases(square_despite({}), lesson_sizes())); }

TEST(Safe, EachStepFails) { expect_safe(each_step_failing()); }

TEST(Correct, NothingFails) { expect_correct(cases(square_despite({}), lesson_sizes())); }

TEST(Correct, EachStepFails) { expect_correct(each_step_failing()); }

TEST(Correct, ManyThreadsShareTheWork) { observe({square_despite({}), 20'000}).expect_parallel(); }
