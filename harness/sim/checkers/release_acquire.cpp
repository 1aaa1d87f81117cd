#include "sim/checkers/release_acquire.h"

#include <algorithm>
#include <utility>

namespace warpbook::sim::races {
namespace {

constexpr std::size_t kReleasesPerWarp = 8;

std::uint64_t key_of(std::uint32_t block, int warp) {
  return std::uint64_t{block} << 6 | static_cast<std::uint64_t>(warp);
}

bool may_be_same(SyncObject a, SyncObject b) {
  return a == b || a == kAnyObject || b == kAnyObject;
}

void raise_to(ByReach& times, const ByReach& other) {
  for (std::size_t reach = 0; reach < times.size(); ++reach) {
    times[reach] = std::max(times[reach], other[reach]);
  }
}

void acquire_up_to(HappensBefore::Entry& entry, Reach reach) {
  std::fill_n(entry.acquired.begin() + 1, static_cast<int>(reach), entry.acquired[kNoReach]);
}

Order::Kind order_through(const ReleaseAcquire::Release& release, const HappensBefore::Entry& seen,
                          Time access, bool same_block) {
  const auto includes = [&](Time time) { return time >= release.time && time > access; };
  if (!may_be_same(seen.object, release.object) || !includes(seen.acquired[kNoReach])) {
    return Order::kUnordered;
  }
  const bool is_exact = seen.object != kAnyObject && release.object != kAnyObject;
  // A device-wide fence on the way widens a block-wide release, and stands in for an acquire.
  const bool block_suffices = same_block || includes(seen.relayed);
  const Reach needed = block_suffices ? kBlockReach : kDeviceReach;
  if (release.until[needed] > access) {
    if (includes(seen.acquired[needed])) return Order::kOrdered;
    return release.unlocks && is_exact ? Order::kUnacquiredLock : Order::kUnacquiredFlag;
  }
  if (!is_exact) return Order::kUnordered;
  if (release.until[kBlockReach] > access) return Order::kNarrowRelease;
  return release.until[kNoReach] > access ? Order::kUnreleased : Order::kUnordered;
}

}  // namespace

SyncObject sync_object_at(std::uint64_t memory, std::uint64_t word) {
  return static_cast<SyncObject>(1 + (memory * 7919 + word) % 0xffff);
}

void HappensBefore::add(const Entry& entry) {
  Entry* const last = entries_.data() + size_;
  Entry* const same = std::find_if(
      entries_.data(), last, [&](const Entry& other) { return other.object == entry.object; });
  if (same != last) {
    raise_to(same->acquired, entry.acquired);
    same->relayed = std::max(same->relayed, entry.relayed);
    return;
  }
  if (size_ < entries_.size()) {
    entries_[size_++] = entry;
    return;
  }
  // Widening the oldest entry hides the least.
  Entry* const oldest = std::min_element(entries_.data(), last, [](const Entry& a, const Entry& b) {
    return a.object != kAnyObject &&
           (b.object == kAnyObject || a.acquired[kNoReach] < b.acquired[kNoReach]);
  });
  Entry widened = std::exchange(*oldest, entry);
  widened.object = kAnyObject;
  add(widened);
}

void HappensBefore::merge(const HappensBefore& other) {
  for (const Entry& entry : other) add(entry);
}

void HappensBefore::relay(const HappensBefore& acquired) {
  for (Entry entry : acquired) {
    entry.relayed = std::max(entry.relayed, entry.acquired[kDeviceReach]);
    add(entry);
  }
}

void HappensBefore::acquire_from(const HappensBefore& released, Reach reach) {
  for (const Entry& entry : released) {
    Entry seen{{entry.acquired[kNoReach]}, entry.relayed, entry.object};
    acquire_up_to(seen, reach);
    add(seen);
  }
}

void HappensBefore::fence(Reach reach) {
  for (std::uint32_t i = 0; i < size_; ++i) acquire_up_to(entries_[i], reach);
}

void ReleaseAcquire::clear() {
  if (!empty()) *this = {};
}

void ReleaseAcquire::publish(std::uint32_t block, int warp, const Release& release) {
  if (release.until == ByReach{}) return;
  std::vector<Release>& earlier = releases_[key_of(block, warp)];
  const auto merge_into = [&](SyncObject object) {
    const auto other = std::ranges::find(earlier, object, &Release::object);
    if (other == earlier.end()) return false;
    other->lanes |= release.lanes;
    raise_to(other->until, release.until);
    if (release.unlocks) other->pc = release.pc;
    other->unlocks |= release.unlocks;
    return true;
  };
  if (merge_into(release.object)) return;
  const bool full = earlier.size() >= kReleasesPerWarp;
  if (full && merge_into(kAnyObject)) return;
  earlier.push_back(release);
  if (full) earlier.back().object = kAnyObject;
}

const HappensBefore* ReleaseAcquire::find_released_at(SyncObject object) const {
  const auto found = objects_.find(object);
  return found == objects_.end() ? nullptr : &found->second;
}

void ReleaseAcquire::improve(Order& order, const HappensBefore& seen, const Stamp& access,
                             bool same_block) const {
  if (order.kind == Order::kOrdered || seen.begin() == seen.end()) return;
  const LaneMask lane = 1U << access.lane();
  for (const int warp : {static_cast<int>(access.thread() / kWarpSize), kWholeBlock}) {
    const auto found = releases_.find(key_of(access.block, warp));
    if (found == releases_.end()) continue;
    for (const Release& release : found->second) {
      if ((release.lanes & lane) == 0) continue;
      for (const HappensBefore::Entry& entry : seen) {
        const Order::Kind kind = order_through(release, entry, access.time, same_block);
        if (kind > order.kind) order = {kind, release.pc};
        if (kind == Order::kOrdered) return;
      }
    }
  }
}

}  // namespace warpbook::sim::races
