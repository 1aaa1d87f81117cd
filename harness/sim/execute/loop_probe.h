// Watches a long-running warp closely for a while, to judge whether its loop is going anywhere.
//
// A loop can end only when some comparison changes its outcome. One whose inputs, and all that
// those are made from, go round in a cycle never will; nor will one whose two sides drift apart. If
// its sides come steadily closer it is a counter, which also tells how long the loop will take.
#pragma once

#include <set>
#include <unordered_map>

#include "sim/execute/state.h"

namespace warpbook::sim::engine {

struct Outlook {
  bool may_end = false;
  std::optional<double> instructions_left;  // Until a counter ends the loop.
  bool has_one_exit = false;                // Nothing else can end it sooner.
};

// The difference between the two sides of an integer comparison, over time, in one lane.
class Gap {
 public:
  struct Comparison {
    int bits;
    bool is_signed;
    bool is_equality;
  };

  void add(const Comparison& comparison, std::uint64_t left, std::uint64_t right,
           std::uint64_t instructions);
  bool was_seen() const { return samples_ != 0; }
  // Until the outcome changes: infinity if it never will, and nothing if there is no steady trend.
  std::optional<double> instructions_left(const Comparison& comparison, std::uint64_t now) const;

 private:
  struct Sample {
    std::uint64_t left, right, instructions;
    std::int64_t gap;
  };

  std::uint32_t samples_ = 0;
  bool rises_ = false;
  bool falls_ = false;
  std::uint64_t step_bits_ = 0;  // The bitwise or of all its steps.
  Sample first_{};
  Sample last_{};
};

class LoopProbe {
 public:
  // It stays attached to the warp for `window` Ops, or until it is destroyed.
  LoopProbe(Warp& warp, std::size_t window);
  LoopProbe(const LoopProbe&) = delete;
  ~LoopProbe() { warp_.probe = nullptr; }

  // Executes the basic block up to its terminator, in the interpreter's place.
  void run(std::uint32_t basic_block, LaneMask lanes);
  Outlook outlook();

 private:
  struct History {
    std::vector<std::uint32_t> inputs;  // A hash for each execution.
    std::set<const Op*> producers;
    bool evolves = false;  // Its inputs, or those of some producer, form no cycle.
    std::optional<Gap::Comparison> comparison;
    std::vector<Gap> gaps;  // By lane, if there is a `comparison`.
  };

  void record(const Op& op, LaneMask lanes);
  void mark_evolving();
  bool is_comparison(const Op& op) const;
  std::optional<double> instructions_until_change(const History& history) const;
  std::vector<std::uint32_t> successors_of(std::uint32_t basic_block) const;
  bool leads_out(std::uint32_t basic_block) const;
  void add_exit(const Op* terminator, Outlook& outlook, int& exits) const;

  Warp& warp_;
  const Program& program_;
  std::size_t ops_left_;
  std::unordered_map<const Op*, History> histories_;
  std::unordered_map<std::uint32_t, const Op*> last_writers_;  // By Register::at.
  std::set<std::uint32_t> visited_;                            // Basic blocks.
};

}  // namespace warpbook::sim::engine
