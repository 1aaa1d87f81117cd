#include "problem.h"

using namespace warpbook;

// An answer may take the same steps with other calls.
static Cases other_calls_failing() {
  return failing({{"cudaMallocManaged", 1, kOutOfMemory},
                  {"cudaMallocAsync", 1, kOutOfMemory},
                  {"cudaMemcpyAsync", 1, kInvalidValue},
                  {"cudaMemcpyAsync", 2, kKernelFailed},
                  {"cudaStreamSynchronize", 1, kKernelFailed}});
}

TEST(Safe, OtherCallsFail) { expect_safe(other_calls_failing()); }

TEST(Correct, OtherCallsFail) { expect_correct(other_calls_failing()); }

TEST(Correct, AroundOneBlock) { expect_correct(cases(square_despite({}), {255, 256, 257})); }

TEST(Correct, ALongArray) { expect_correct({{square_despite({}), 1'100'003}}); }
