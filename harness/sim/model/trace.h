// What each warp of one block did, in order, and what it waited for. model/replay.cpp times it.
#pragma once

#include <map>

#include "sim/core/observer.h"

namespace warpbook::sim::model {

struct Trace {
  struct Action {
    enum class Kind : std::uint8_t {
      kRun,          // The instructions from `subject` up to `end`.
      kIssue,        // The one at `subject` starts work on `queue`.
      kCommit,       // Closes a group of `queue`.
      kWaitGroups,   // Until only `subject` groups of `queue` are pending.
      kArrive,       // At the sync object `subject`, as are the next two.
      kWorkArrives,  // Once the work on `queue` is done.
      kWait,
    };
    Kind kind;
    std::uint32_t subject = 0;
    std::uint32_t end = 0;
    AsyncQueue queue = AsyncQueue::kCopy;
  };

  std::vector<std::vector<Action>> warps;
  // By sync object, which is one phase of a barrier or an mbarrier: the arrivals that it takes.
  std::vector<int> arrivals;
  std::size_t actions = 0;
  std::uint64_t instructions = 0;
  std::uint64_t longest_warp = 0;
};

// Follows the first few blocks, one at a time, and keeps the longest.
class TraceRecorder {
 public:
  explicit TraceRecorder(const LaunchInfo& launch);

  void begin_block(int slot);
  void end_block(int slot);
  void add_steps(const WarpStep& step, std::uint32_t count);
  void add_copy(const WarpStep& step, AsyncQueue queue);
  void add_event(const WarpStep& step, const AsyncEvent& event);
  void release_barrier(int slot, std::span<const LaneMask> members);

  const Trace& longest() const { return longest_; }

 private:
  static constexpr int kNoSlot = -1;

  struct WarpState {
    // The rest of its basic block, among which events are yet to be placed.
    std::uint32_t next_pc = 0;
    std::uint32_t end_pc = 0;
    std::vector<std::size_t> at_barrier;  // Actions whose sync object is not known yet.
    std::uint64_t instructions = 0;
  };
  struct Phases {
    std::uint32_t open = 0;
    std::uint32_t complete = 0;
  };

  void add(int warp, const Trace::Action& action);
  void run_to(int warp, std::uint32_t end_pc);
  void arrive(int warp, const Trace::Action& arrival);
  std::uint32_t new_sync_object();

  std::span<const InstructionInfo> instructions_;
  std::size_t warps_per_block_;
  int blocks_followed_ = 0;
  int slot_ = kNoSlot;
  Trace trace_;
  Trace longest_;
  std::vector<WarpState> warps_;
  std::map<std::pair<int, std::uint32_t>, Phases> mbarriers_;  // By slot and offset.
};

}  // namespace warpbook::sim::model
