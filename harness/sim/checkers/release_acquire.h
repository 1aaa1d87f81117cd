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

// The releases that happen before what a thread, a warp or a block does next.
class HappensBefore {
 public:
  struct Entry {
    Time time;  // Every release on the object up to this time.
    SyncObject object;
    bool relayed;     // Passed on through a device-wide fence, which widens a block-wide one.
    Time fenced = 0;  // Up to this time, cached copies of what was released are fresh too.
  };

  void add(Entry entry);
  void merge(const HappensBefore& other, bool relayed = false);
  void acquire_from(const HappensBefore& released, bool fenced);
  void fence();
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
    bool device_wide;
    LaneMask lanes;
    Time until;  // Covers what the lanes did before this time.
    Time time;
  };

  void clear();
  bool empty() const { return objects_.empty(); }

  // `warp` may be kWholeBlock.
  void publish(std::uint32_t block, int warp, const Release& release);
  // What a thread gains by acquiring the object.
  HappensBefore& released_at(SyncObject object) { return objects_[object]; }
  const HappensBefore* find_released_at(SyncObject object) const;

  // Whether one of the `acquired` releases published the access.
  bool covers(const HappensBefore& acquired, const Stamp& access, bool same_block,
              bool needs_fence) const;

 private:
  std::unordered_map<SyncObject, HappensBefore> objects_;
  std::unordered_map<std::uint64_t, std::vector<Release>> releases_;  // By block and warp.
};

}  // namespace warpbook::sim::races
