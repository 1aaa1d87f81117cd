// Happens-before order and modelled time. Order is kept in vector clocks, with one entry for each
// actor: a stream, or a branch of a running graph.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warpbook::sim::runtime {

// Names one piece of work: the `tick`th of its actor.
struct Epoch {
  std::uint32_t actor = 0;
  std::uint32_t tick = 0;
};

// A point in a stream or a host thread: a vector clock of the work that is sure to have ended by
// then, and the modelled time. `order_after` advances the first, `wait_until` the second, and
// `wait_for` both.
class Timestamp {
 public:
  double seconds = 0;

  bool happens_after(Epoch work) const {
    return work.tick <= (work.actor < ticks_.size() ? ticks_[work.actor] : 0);
  }
  bool happens_after(const Timestamp& other) const {
    for (std::uint32_t actor = 0; actor < other.ticks_.size(); ++actor) {
      if (!happens_after(Epoch{actor, other.ticks_[actor]})) return false;
    }
    return true;
  }
  void order_after(Epoch work) {
    if (ticks_.size() <= work.actor) ticks_.resize(work.actor + 1);
    ticks_[work.actor] = std::max(ticks_[work.actor], work.tick);
  }
  void order_after(const Timestamp& other) {
    if (ticks_.size() < other.ticks_.size()) ticks_.resize(other.ticks_.size());
    for (std::size_t actor = 0; actor < other.ticks_.size(); ++actor) {
      ticks_[actor] = std::max(ticks_[actor], other.ticks_[actor]);
    }
  }
  void wait_until(double time) { seconds = std::max(seconds, time); }
  void wait_for(const Timestamp& other) {
    order_after(other);
    wait_until(other.seconds);
  }

 private:
  std::vector<std::uint32_t> ticks_;
};

// Hands out actors, and reuses them so that vector clocks stay short.
class Actors {
 public:
  // A released actor is reused only if all its work is over by `now`.
  std::uint32_t acquire(const Timestamp& now) {
    const auto idle = std::find_if(released_.begin(), released_.end(), [&](std::uint32_t actor) {
      return now.happens_after(Epoch{actor, ticks_[actor]});
    });
    if (idle == released_.end()) {
      ticks_.push_back(0);
      return static_cast<std::uint32_t>(ticks_.size() - 1);
    }
    const std::uint32_t actor = *idle;
    released_.erase(idle);
    return actor;
  }
  void release(std::uint32_t actor) { released_.push_back(actor); }
  Epoch latest(std::uint32_t actor) const { return {actor, ticks_[actor]}; }
  Epoch tick(std::uint32_t actor) { return {actor, ++ticks_[actor]}; }

 private:
  std::vector<std::uint32_t> ticks_;
  std::vector<std::uint32_t> released_;
};

}  // namespace warpbook::sim::runtime
