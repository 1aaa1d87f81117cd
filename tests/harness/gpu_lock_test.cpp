#include "judge/gpu_lock.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace warpbook {
namespace {

TEST(GpuLock, ATimedCallIsAloneAndEveryJudgeGetsItsTurn) {
  constexpr int kJudges = 6, kCalls = 50;
  std::atomic<int> on_gpu = 0, disturbed = 0;
  const auto use_gpu = [&](bool timed) {
    const int others = on_gpu++;
    std::this_thread::yield();
    if (timed && (others != 0 || on_gpu != 1)) ++disturbed;
    --on_gpu;
  };
  std::vector<std::thread> judges(kJudges);
  for (std::thread& judge : judges) {
    judge = std::thread([&] {
      for (int call = 0; call < kCalls; ++call) {
        GpuLock lock;
        use_gpu(false);
        lock.make_exclusive();
        use_gpu(true);
        lock.make_shared();
        use_gpu(false);
      }
    });
  }
  for (std::thread& judge : judges) judge.join();
  EXPECT_EQ(disturbed, 0);
}

}  // namespace
}  // namespace warpbook
