// Vector clocks over agents: threads, and the queues of asynchronous work.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/checkers/stamp.h"

namespace warpbook::sim::races {

// Something whose accesses become known to others in the order of their times.
using Agent = std::uint16_t;

// For each agent, the time before which all its accesses are known to be over.
class VectorClock {
 public:
  Time operator[](Agent agent) const { return agent < times_.size() ? times_[agent] : 0; }

  void raise(Agent agent, Time time) {
    if (agent >= times_.size()) times_.resize(agent + 1);
    times_[agent] = std::max(times_[agent], time);
  }
  void join(const VectorClock& other) {
    if (other.times_.size() > times_.size()) times_.resize(other.times_.size());
    std::ranges::transform(other.times_, times_, times_.begin(),
                           [](Time a, Time b) { return std::max(a, b); });
  }

 private:
  std::vector<Time> times_;
};

// What happens before some point of a program.
struct Past {
  VectorClock done;
  VectorClock fenced;  // The part of `done` that also comes before a fence.proxy.async.

  void join(const Past& other) {
    done.join(other.done);
    fenced.join(other.fenced);
  }
};

}  // namespace warpbook::sim::races
