// The race checker against exact vector clocks, on random sequences of events.
#include "sim/checkers/races.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace warpbook::sim {
namespace {

constexpr int kBlocks = 2;
constexpr int kWarps = 2;
constexpr int kLanes = 3;
constexpr int kThreads = kBlocks * kWarps * kLanes;
constexpr int kSteps = 60;
constexpr int kDataBytes = 16;

// Instructions by their line numbers, lower first.
using Pairs = std::set<std::pair<int, int>>;

int thread_of(int block, int warp, int lane) { return (block * kWarps + warp) * kLanes + lane; }

// Happens-before as the PTX memory model has it, with the whole history kept.
class Oracle {
 public:
  Oracle() {
    for (int thread = 0; thread < kThreads; ++thread) clocks_[thread][thread] = 1;
  }

  void access(int thread, int line, int begin, int end, bool writes) {
    for (const Access& old : history_) {
      const bool overlaps = old.begin < end && begin < old.end;
      if (overlaps && (writes || old.writes) && clocks_[thread][old.thread] < old.time) {
        races.emplace(old.line, line);
      }
    }
    history_.push_back({thread, clocks_[thread][thread], line, begin, end, writes});
  }

  void sync(const std::vector<int>& threads) {
    Clock all{};
    for (const int thread : threads) join(all, clocks_[thread]);
    for (const int thread : threads) ++(clocks_[thread] = all)[thread];
  }

  void fence(int thread) {
    join(clocks_[thread], seen_[thread]);
    fenced_[thread] = clocks_[thread];
    ++clocks_[thread][thread];
  }

  void atomic(int thread, int flag) {
    join(seen_[thread], flags_[flag]);
    join(flags_[flag], fenced_[thread]);
  }

  Pairs races;

 private:
  using Clock = std::array<int, kThreads>;
  struct Access {
    int thread, time, line, begin, end;
    bool writes;
  };

  static void join(Clock& into, const Clock& other) {
    for (int k = 0; k < kThreads; ++k) into[k] = std::max(into[k], other[k]);
  }

  std::array<Clock, kThreads> clocks_{}, fenced_{}, seen_{};
  std::map<int, Clock> flags_;
  std::vector<Access> history_;
};

// Plays one random launch to the checker and to the oracle. Each step has its own line.
class RandomLaunch {
 public:
  RandomLaunch(Observer& checker, unsigned seed, int accesses, int flags)
      : checker_(checker), random_(seed), flags_(flags) {
    data_.id = 1;
    flag_memory_.id = 2;
    data_.size = flag_memory_.size = memory_.size();
    // Its own input, so that the result of the atomic counts as used.
    atomic_.reads = atomic_.writes = {0};
    for (int pc = 0; pc < kSteps; ++pc) {
      lines_[pc] = {{"test.cu", pc, 0}};
      code_[pc].site = &lines_[pc];
    }
    LaunchInfo launch;
    launch.grid.x = kBlocks;
    launch.block.x = kWarps * kWarpSize;
    launch.instructions = code_;
    checker_.on_launch_begin(launch);
    for (int block = 0; block < kBlocks; ++block) checker_.on_block_begin(block, block);
    for (int pc = 0; pc < kSteps; ++pc) play(pc, below(kSteps) < accesses);
    checker_.on_launch_end({});
  }

  Oracle oracle;

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  void play(int pc, bool is_access) {
    const int block = below(kBlocks);
    const WarpStep step{static_cast<std::uint64_t>(block), block, below(kWarps),
                        static_cast<LaneMask>(1 + below((1 << kLanes) - 1)),
                        static_cast<std::uint32_t>(pc)};
    std::vector<int> threads;
    for (int lane = 0; lane < kLanes; ++lane) {
      if ((step.active >> lane & 1U) != 0) threads.push_back(thread_of(block, step.warp, lane));
    }
    if (is_access) return access(step, threads);
    const int choice = below(10);
    if (choice == 0) {
      threads.clear();
      for (int k = 0; k < kWarps * kLanes; ++k) threads.push_back(thread_of(block, 0, k));
      checker_.on_barrier_release(block, block, pc, std::array{kAllLanes, kAllLanes});
      oracle.sync(threads);
    } else if (choice < 3) {
      checker_.on_warp_sync(step, step.active, true);
      oracle.sync(threads);
    } else if (flags_ > 0 && choice < 7) {
      checker_.on_fence(step, Scope::kDevice);
      for (const int thread : threads) oracle.fence(thread);
    } else if (flags_ > 0) {
      Lanes<std::uint64_t> offsets{};
      for (const int thread : threads) {
        const int flag = below(flags_);
        offsets[thread % kLanes] = 4ULL * flag;
        oracle.atomic(thread, flag);
      }
      code_[pc] = atomic_;
      code_[pc].site = &lines_[pc];
      send(step, AccessKind::kAtomic, 4, flag_memory_, offsets);
    }
  }

  void access(const WarpStep& step, const std::vector<int>& threads) {
    const int width = 1 << below(4);
    const bool writes = below(2) == 0;
    const int first = below(kDataBytes);
    Lanes<std::uint64_t> offsets{};
    for (const int thread : threads) {
      const int begin = (first + thread % kLanes) * width % kDataBytes;
      offsets[thread % kLanes] = begin;
      oracle.access(thread, static_cast<int>(step.pc), begin, begin + width, writes);
    }
    send(step, writes ? AccessKind::kStore : AccessKind::kLoad, width, data_, offsets);
  }

  void send(const WarpStep& step, AccessKind kind, int width, const Allocation& allocation,
            const Lanes<std::uint64_t>& offsets) {
    const Ordering ordering = kind == AccessKind::kAtomic ? Ordering::kRelaxed : Ordering::kPlain;
    checker_.on_access(
        step, {MemorySpace::kGlobal, kind, ordering, Scope::kDevice, width, &allocation, &offsets,
               memory_.data(), memory_.data(), step.active, false, false});
  }

  Observer& checker_;
  std::mt19937 random_;
  int flags_;
  Allocation data_, flag_memory_;
  std::array<std::byte, 256> memory_{};
  InstructionInfo atomic_{Unit::kLoadStore};
  std::array<DeviceSite, kSteps> lines_;
  std::vector<InstructionInfo> code_{kSteps, InstructionInfo(Unit::kLoadStore)};
};

struct Tally {
  int clean = 0, racy = 0, caught = 0;
};

Tally compare(int accesses, int flags) {
  FindingLog log;
  const auto checker = make_race_checker(log);
  Tally tally;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const Pairs real = RandomLaunch(*checker, seed, accesses, flags).oracle.races;
    const std::vector<Finding> found = log.take();
    for (const Finding& finding : found) {
      const int a = finding.sites[0].device[0].line;
      const int b = finding.sites[1].device[0].line;
      EXPECT_TRUE(real.contains(std::minmax(a, b))) << "invented with seed " << seed;
    }
    ++(real.empty() ? tally.clean : tally.racy);
    tally.caught += found.empty() ? 0 : 1;
  }
  return tally;
}

TEST(Races, WithBarriersAloneNoneIsInventedAndFewAreMissed) {
  const Tally tally = compare(4, 0);
  EXPECT_GT(tally.clean, 500);
  EXPECT_GT(tally.caught, tally.racy * 0.97);
}

TEST(Races, NoneIsInventedAmongManyAccesses) {
  const Tally tally = compare(30, 2);
  EXPECT_GT(tally.caught, tally.racy * 0.99);
}

TEST(Races, NoneIsInventedWithFencesAndAFewFlags) {
  const Tally tally = compare(4, 2);
  EXPECT_GT(tally.clean, 500);
  EXPECT_GT(tally.caught, tally.racy * 0.6);
}

TEST(Races, NoneIsInventedWithMoreFlagsThanAreTrackedExactly) {
  const Tally tally = compare(4, 12);
  EXPECT_GT(tally.clean, 500);
  EXPECT_GT(tally.caught, tally.racy * 0.6);
}

}  // namespace
}  // namespace warpbook::sim
