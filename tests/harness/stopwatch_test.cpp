#include "runner/stopwatch.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <atomic>
#include <thread>

namespace warpbook {
namespace {

TEST(Stopwatch, CountsTheTurnsOfARivalForTheSameCore) {
  if (!std::ifstream("/proc/thread-self/schedstat")) GTEST_SKIP() << "this kernel keeps no count";
  TimingSample sample;
  std::thread([&] {
    cpu_set_t one_core{};
    CPU_SET(sched_getcpu(), &one_core);
    ASSERT_EQ(sched_setaffinity(0, sizeof one_core, &one_core), 0);
    std::atomic<bool> rival_has_run = false;
    const Stopwatch stopwatch;
    const std::jthread rival([&] { rival_has_run = true; });
    while (!rival_has_run) std::this_thread::yield();
    sample = stopwatch.read();
  }).join();
  EXPECT_GT(sample.waited, 0);
}

}  // namespace
}  // namespace warpbook
