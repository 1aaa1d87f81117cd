#include "sim/checkers/release_acquire.h"

#include <algorithm>

namespace warpbook::sim::races {
namespace {

constexpr std::size_t kReleasesPerWarp = 8;

std::uint64_t key_of(std::uint32_t block, int warp) {
  return std::uint64_t{block} << 6 | static_cast<std::uint64_t>(warp);
}

bool may_be_same(SyncObject a, SyncObject b) {
  return a == b || a == kAnyObject || b == kAnyObject;
}

}  // namespace

SyncObject sync_object_at(std::uint64_t memory, std::uint64_t word) {
  return static_cast<SyncObject>(1 + (memory * 7919 + word) % 0xffff);
}

void HappensBefore::add(Entry entry) {
  Entry* const last = entries_.data() + size_;
  Entry* const same = std::find_if(
      entries_.data(), last, [&](const Entry& other) { return other.object == entry.object; });
  if (same != last) {
    same->time = std::max(same->time, entry.time);
    same->relayed |= entry.relayed;
    same->fenced = std::max(same->fenced, entry.fenced);
    return;
  }
  if (size_ < entries_.size()) {
    entries_[size_++] = entry;
    return;
  }
  // Widening the oldest entry hides the least.
  Entry* const oldest = std::min_element(entries_.data(), last, [](const Entry& a, const Entry& b) {
    return a.object != kAnyObject && (b.object == kAnyObject || a.time < b.time);
  });
  const Time widened = oldest->time;
  *oldest = entry;
  add({widened, kAnyObject, true, widened});
}

void HappensBefore::merge(const HappensBefore& other, bool relayed) {
  for (const Entry& entry : other)
    add({entry.time, entry.object, entry.relayed || relayed, entry.fenced});
}

void HappensBefore::acquire_from(const HappensBefore& released, bool fenced) {
  for (const Entry& entry : released)
    add({entry.time, entry.object, entry.relayed, fenced ? entry.time : 0});
}

void HappensBefore::fence() {
  for (Entry& entry : entries_) entry.fenced = entry.time;
}

void ReleaseAcquire::clear() {
  if (!empty()) *this = {};
}

void ReleaseAcquire::publish(std::uint32_t block, int warp, const Release& release) {
  if (release.until == 0) return;
  std::vector<Release>& earlier = releases_[key_of(block, warp)];
  const auto merge_into = [&](SyncObject object) {
    for (Release& other : earlier) {
      if (other.object != object || other.device_wide != release.device_wide) continue;
      other.lanes |= release.lanes;
      other.until = std::max(other.until, release.until);
      return true;
    }
    return false;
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

bool ReleaseAcquire::covers(const HappensBefore& acquired, const Stamp& access, bool same_block,
                            bool needs_fence) const {
  if (acquired.begin() == acquired.end()) return false;
  const LaneMask lane = 1U << access.lane();
  for (const int warp : {static_cast<int>(access.thread() / kWarpSize), kWholeBlock}) {
    const auto found = releases_.find(key_of(access.block, warp));
    if (found == releases_.end()) continue;
    for (const Release& release : found->second) {
      if ((release.lanes & lane) == 0 || release.until <= access.time) continue;
      for (const HappensBefore::Entry& seen : acquired) {
        const Time time = needs_fence ? seen.fenced : seen.time;
        if (may_be_same(seen.object, release.object) && time >= release.time &&
            time > access.time && (release.device_wide || same_block || seen.relayed)) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace warpbook::sim::races
