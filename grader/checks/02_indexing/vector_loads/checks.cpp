#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kSizes = {3, 4, 7, 1027, 2050};

TEST(Safe, EveryHeadAndTail) { expect_safe(at_each_start(kSizes)); }

TEST(Correct, EveryHeadAndTail) { expect_correct(at_each_start(kSizes)); }

TEST(Correct, ALongRecording) {
  expect_correct({Case(amplify_from(1), 4'200'006).with("from sample 1")});
}
