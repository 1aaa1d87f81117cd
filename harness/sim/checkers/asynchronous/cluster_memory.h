// The shared memory of one cluster, or of a lone block. Each word remembers its last plain write
// and two other accesses, and a new access is checked against those.
#pragma once

#include <unordered_map>

#include "sim/checkers/asynchronous/hazard_log.h"

namespace warpbook::sim::races {

class ClusterMemory {
 public:
  // Unless `checks_thread_pairs`, two accesses by threads are left to the ordinary race checker.
  ClusterMemory(const LaunchInfo& launch, ClusterOrder& order, HazardLog& log,
                bool checks_thread_pairs);

  void begin_block(int rank, std::uint64_t block) { blocks_[rank].index = block; }
  Party party_of(const Mark& mark) const;

  // What one instruction does to the memory of one block.
  struct Access {
    int rank;
    const std::byte* memory;
    std::span<const Extent> extents;
    bool reads_by_async_proxy = false;
  };
  // `mark` is that of the extent's lane, and has no bytes.
  void check(const Access& access, const Extent& extent, Mark mark);
  // Notes an access for which the block must stay.
  void keep_alive(int rank, std::uint64_t offset, const Mark& mark);
  // Once every block has exited.
  void check_exits();

 private:
  struct Word {
    Mark write, latest, other;
  };
  struct Need {
    Mark mark;
    std::uint64_t offset;
  };
  struct Block {
    std::uint64_t index = 0;
    std::vector<Word> words;
    std::unordered_map<Agent, Need> needs;  // The latest of each agent.
  };

  void compare(const Mark& old, const Mark& mark, std::uint64_t word);
  void report_pair(const Mark& old, const Mark& mark, std::uint64_t word);
  void report_proxy(const Mark& old, const Mark& mark, std::uint64_t word);
  Hazard hazard_of(const Mark& reader, const Mark& writer, bool writer_is_older) const;
  bool stores_same_value(const Mark& old, const Mark& mark, std::uint64_t word) const;

  const LaunchInfo& launch_;
  ClusterOrder& order_;
  HazardLog& log_;
  bool checks_thread_pairs_;
  int threads_per_block_;
  std::vector<Block> blocks_;

  // The access in hand.
  const Access* access_ = nullptr;
  const Extent* extent_ = nullptr;
  const Past* past_ = nullptr;
};

}  // namespace warpbook::sim::races
