#include "judge/card_lock.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace warpbook {
namespace {

TEST(CardLock, ATimedCallIsAloneAndEveryJudgeGetsItsTurn) {
  constexpr int kJudges = 6, kCalls = 50;
  std::atomic<int> on_card = 0, disturbed = 0;
  const auto use_card = [&](bool timed) {
    const int others = on_card++;
    std::this_thread::yield();
    if (timed && (others != 0 || on_card != 1)) ++disturbed;
    --on_card;
  };
  std::vector<std::thread> judges(kJudges);
  for (std::thread& judge : judges) {
    judge = std::thread([&] {
      for (int call = 0; call < kCalls; ++call) {
        CardLock lock;
        use_card(false);
        lock.make_exclusive();
        use_card(true);
        lock.make_shared();
        use_card(false);
      }
    });
  }
  for (std::thread& judge : judges) judge.join();
  EXPECT_EQ(disturbed, 0);
}

}  // namespace
}  // namespace warpbook
