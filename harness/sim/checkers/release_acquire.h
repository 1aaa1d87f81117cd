// Happens-before through memory: one thread releases at an address, and another acquires there.
//
// Vector clocks would cost a step per thread at each lock. Here every set has a few entries, and
// what does not fit is widened to "at any address". That can hide a race, and cannot invent one.
#pragma once

#include <unordered_map>

#include "sim/checkers/stamp.h"
#include "sim/core/types.h"

namespace warpbook::sim::races {

// A hash of the address of a flag or a lock. Addresses may share one.
using SyncObject = std::uint16_t;
inline constexpr SyncObject kAnyObject = 0;

SyncObject sync_object_at(std::uint64_t memory, std::uint64_t word);

// The threads for which a fence, an acquire or a release orders memory. A relaxed one has none.
enum Reach : std::uint8_t { kNoReach, kBlockReach, kDeviceReach };
using ByReach = std::array<Time, 3>;

// How an earlier access stands to a later one, from the least ordered to the most.
struct Order {
  enum Kind : std::uint8_t {
    kUnordered,
    kUnreleased,      // The later thread saw an unlock that had no fence before it.
    kNarrowRelease,   // It saw a signal whose fence does not reach its block.
    kUnacquiredLock,  // It saw a release, but made no fence of its own that reaches far enough.
    kUnacquiredFlag,
    kOrdered,
  };
  Kind kind = kUnordered;
  std::uint32_t signal_pc = 0;  // Of that unlock, signal or release.
};

// The releases that a thread, a warp or a block has seen.
class HappensBefore {
 public:
  // Each time stands for every release on the object up to then.
  struct Entry {
    ByReach acquired;  // At kNoReach: merely seen.
    Time relayed;      // Passed on by a thread that made a device-wide fence after seeing them.
    SyncObject object;
  };

  void add(const Entry& entry);
  void merge(const HappensBefore& other);
  void relay(const HappensBefore& acquired);
  void acquire_from(const HappensBefore& released, Reach reach);
  void fence(Reach reach);
  const Entry* begin() const { return entries_.data(); }
  const Entry* end() const { return entries_.data() + size_; }

 private:
  std::array<Entry, 6> entries_{};
  std::uint32_t size_ = 0;
};

class ReleaseAcquire {
 public:
  static constexpr int kWholeBlock = 32;

  struct Release {
    SyncObject object;
    bool unlocks;
    LaneMask lanes;
    ByReach until;  // Covers what the lanes did before these times.
    Time time;
    std::uint32_t pc;
  };

  void clear();
  bool empty() const { return objects_.empty(); }

  // `warp` may be kWholeBlock.
  void publish(std::uint32_t block, int warp, const Release& release);
  // What a thread gains by acquiring the object.
  HappensBefore& released_at(SyncObject object) { return objects_[object]; }
  const HappensBefore* find_released_at(SyncObject object) const;

  // Raises `order` to the best that one of the `seen` releases gives the access.
  void improve(Order& order, const HappensBefore& seen, const Stamp& access, bool same_block) const;

 private:
  std::unordered_map<SyncObject, HappensBefore> objects_;
  std::unordered_map<std::uint64_t, std::vector<Release>> releases_;  // By block and warp.
};

}  // namespace warpbook::sim::races
