#include "sim/runtime/ordering/stream_races.h"

#include <algorithm>
#include <set>

#include "sim/runtime/calls/host_site.h"

namespace warpbook::sim::runtime {
namespace {

// Past these the oldest uses are forgotten, which may hide a race but never invents one.
constexpr std::size_t kMaxUsesPerActor = 1024;
constexpr std::size_t kBytesForSmallBuffers = 1 << 16;

std::size_t stored_bytes_of(const Footprint& footprint) {
  return footprint.reads.stored_bytes() + footprint.writes.stored_bytes() +
         footprint.atomic_reads.stored_bytes() + footprint.atomic_writes.stored_bytes();
}

bool same_bytes(const Footprint& a, const Footprint& b) {
  return a.reads == b.reads && a.writes == b.writes && a.atomic_reads == b.atomic_reads &&
         a.atomic_writes == b.atomic_writes;
}

void locate_overlap(Finding& finding, const Buffer& buffer, ByteSet::Overlap overlap) {
  finding.facts.set(fact::kOffset, overlap.first);
  finding.facts.set(fact::kBytes, overlap.count);
  buffer.describe(finding);
}

struct AccessClass {
  ByteSet Footprint::*bytes;
  bool writes;
  bool atomic;

  const char* role() const { return writes ? "write" : "read"; }
  bool conflicts_with(const AccessClass& other) const {
    return (writes || other.writes) && !(atomic && other.atomic);
  }
};

// In the order of HostAccess.
constexpr AccessClass kAccessClasses[] = {{&Footprint::reads, false, false},
                                          {&Footprint::writes, true, false},
                                          {&Footprint::atomic_reads, false, true},
                                          {&Footprint::atomic_writes, true, true}};

}  // namespace

void WorkIdentity::describe_as_first(Finding& finding) const {
  finding.facts.insert(
      {{fact::kFirst, name}, {fact::kFirstStream, stream}, {fact::kFirstDevice, device}});
}

void WorkIdentity::describe_as_second(Finding& finding) const {
  finding.facts.insert(
      {{fact::kSecond, name}, {fact::kSecondStream, stream}, {fact::kSecondDevice, device}});
}

void StreamRaceChecker::begin_region(FindingLog& findings) {
  findings_ = &findings;
  histories_.clear();
  unawaited_copies_.clear();
  update_watch();
}

void StreamRaceChecker::ActorUses::push(Use use) {
  const std::size_t allowance = kBytesForSmallBuffers + use.footprint.buffer->size;
  use.footprint.changes.reset();
  bounds.touched.include(use.bounds.touched);
  bounds.written.include(use.bounds.written);
  // Whatever races with the older of two equal uses also races with the newer.
  if (!uses.empty() && uses.back().work->staged == use.work->staged &&
      same_bytes(uses.back().footprint, use.footprint)) {
    uses.back() = std::move(use);
    return;
  }
  stored_bytes += stored_bytes_of(use.footprint);
  uses.push_back(std::move(use));
  while (uses.size() > kMaxUsesPerActor || (uses.size() > 1 && stored_bytes > allowance)) pop();
}

void StreamRaceChecker::ActorUses::pop() {
  stored_bytes -= stored_bytes_of(uses.front().footprint);
  uses.pop_front();
}

std::vector<const StreamRaceChecker::Use*> StreamRaceChecker::unordered(
    const Buffer& buffer, const Timestamp& now, const Bounds& bounds) const {
  std::vector<const Use*> found;
  const auto history = histories_.find(buffer.base);
  if (history == histories_.end()) return found;
  for (const auto& [actor, by_one] : history->second.by_actor) {
    if (!by_one.bounds.may_conflict(bounds)) continue;
    for (auto use = by_one.uses.rbegin(); use != by_one.uses.rend(); ++use) {
      if (now.happens_after(use->epoch)) break;
      if (use->bounds.may_conflict(bounds)) found.push_back(&*use);
    }
  }
  return found;
}

std::vector<const WorkIdentity*> StreamRaceChecker::users(const Buffer& buffer,
                                                          const Timestamp& now) const {
  std::vector<const WorkIdentity*> found;
  for (const Use* use : unordered(buffer, now)) found.push_back(use->work.get());
  return found;
}

void StreamRaceChecker::add(WorkIdentity work, const Timestamp& start,
                            std::vector<Footprint> footprints) {
  const auto shared_work = std::make_shared<const WorkIdentity>(std::move(work));
  std::erase_if(footprints, [](const Footprint& used) { return used.buffer->freed; });

  // Kernels with fences that read each other's atomics are probably sharing a lock.
  std::set<const WorkIdentity*> lock_partners;
  for (const Footprint& footprint : footprints) {
    if (!shared_work->fenced || footprint.atomic_reads.empty()) continue;
    for (const Use* earlier : unordered(*footprint.buffer, start)) {
      if (earlier->work->fenced &&
          earlier->footprint.atomic_writes.overlap(footprint.atomic_reads).count != 0) {
        lock_partners.insert(earlier->work.get());
      }
    }
  }

  bool host_is_affected = false;
  for (Footprint& footprint : footprints) {
    Use use{shared_work->epoch, {}, shared_work, std::move(footprint)};
    for (const AccessClass& access : kAccessClasses) {
      const ByteRange bounds = (use.footprint.*access.bytes).bounds();
      use.bounds.touched.include(bounds);
      if (access.writes) use.bounds.written.include(bounds);
    }
    const Buffer& buffer = *use.footprint.buffer;
    for (const Use* earlier : unordered(buffer, start, use.bounds)) {
      // One race for each buffer, or a loop of launches would give the square of their number.
      if (compare(*earlier, use, lock_partners.contains(earlier->work.get()))) break;
    }
    host_is_affected |= buffer.host_can_access();
    History& history = histories_[buffer.base];
    history.buffer = use.footprint.buffer;
    history.by_actor[shared_work->epoch.actor].push(std::move(use));
  }
  if (host_is_affected) update_watch();
}

bool StreamRaceChecker::compare(const Use& earlier, const Use& later, bool self_synchronized) {
  for (const AccessClass& first : kAccessClasses) {
    for (const AccessClass& second : kAccessClasses) {
      if (!first.conflicts_with(second)) continue;
      const ByteSet& first_bytes = earlier.footprint.*first.bytes;
      const ByteSet::Overlap overlap = first_bytes.overlap(later.footprint.*second.bytes);
      if (overlap.count == 0) continue;

      const auto& changes = later.footprint.changes;
      const bool same_value = first.writes && second.writes && !first.atomic && !second.atomic &&
                              changes && first_bytes.overlap(*changes).count == 0;
      using enum FindingType;
      const bool same_device = earlier.work->device == later.work->device;
      Finding finding(earlier.work->staged ? kStreamRacePageableCopy
                      : self_synchronized  ? kStreamRaceOwnSynchronization
                      : same_value         ? kStreamRaceSameValue
                      : same_device        ? kStreamRaceBetweenStreams
                                           : kStreamRaceBetweenDevices);
      finding.sites = {host_site(second.role(), later.work->site),
                       host_site(first.role(), earlier.work->site)};
      earlier.work->describe_as_first(finding);
      later.work->describe_as_second(finding);
      // Two launches of graphs in one stream are ordered, so these are nodes of the same.
      if (earlier.work->in_graph && later.work->in_graph && same_device &&
          earlier.work->stream == later.work->stream) {
        finding.facts.set(fact::kOneGraph);
      }
      locate_overlap(finding, *later.footprint.buffer, overlap);
      const bool races = !finding.is_note;
      findings_->add(std::move(finding));
      if (!same_value) return races;
    }
  }
  return false;
}

ByteRange StreamRaceChecker::check_host(ByteRange range, HostAccess access, Timestamp& now) {
  ByteRange safe{0, ~std::uint64_t{0}};
  unawaited_copies_.check(range, access, safe, *findings_);
  for (const auto& [base, history] : histories_) {
    const Buffer& buffer = *history.buffer;
    if (!buffer.host_can_access()) continue;
    if (base >= range.end) {
      safe.end = std::min(safe.end, base);
      break;
    }
    if (base + buffer.size <= range.begin) {
      safe.begin = std::max(safe.begin, base + buffer.size);
      continue;
    }
    const ByteRange offsets{std::max(range.begin, base) - base, range.end - base};
    const ByteRange window = check_host_in(buffer, offsets, access, now);
    safe = {std::max(safe.begin, base + window.begin), std::min(safe.end, base + window.end)};
  }
  return safe;
}

ByteRange StreamRaceChecker::check_host_in(const Buffer& buffer, ByteRange range, HostAccess access,
                                           Timestamp& now) {
  const AccessClass& host = kAccessClasses[static_cast<int>(access)];
  const ByteSet touched(range);
  ByteRange window{0, buffer.size};
  for (const Use* use : unordered(buffer, now)) {
    if (host.atomic && use->footprint.atomic_writes.overlap(touched).count != 0) {
      now.order_after(use->work->epoch);
    }
  }
  for (const Use* use : unordered(buffer, now)) {
    if (host.atomic) use->footprint.atomic_writes.exclude_from(window, range.begin);
    for (const AccessClass& device : kAccessClasses) {
      if (!device.conflicts_with(host)) continue;
      const ByteSet& bytes = use->footprint.*device.bytes;
      bytes.exclude_from(window, range.begin);
      const ByteSet::Overlap overlap = bytes.overlap(touched);
      if (overlap.count == 0) continue;

      Finding finding(FindingType::kStreamRaceHostAccess);
      finding.sites = {host_site(host.role(), capture_host_site()),
                       host_site(device.role(), use->work->site)};
      use->work->describe_as_first(finding);
      locate_overlap(finding, buffer, overlap);
      findings_->add(std::move(finding));
      return {0, buffer.size};  // Once is enough: a loop would say the same of every element.
    }
  }
  return window;
}

void StreamRaceChecker::check_release(const Buffer& buffer, const Timestamp& now, const char* call,
                                      const HostSite& site) {
  for (const Use* use : unordered(buffer, now)) {
    if (use->work->staged) continue;
    const bool wrote = !use->footprint.writes.empty() || !use->footprint.atomic_writes.empty();
    Finding finding(FindingType::kStreamRaceReleasedInUse, {}, {{fact::kCall, call}});
    finding.sites = {host_site("call", site), host_site(wrote ? "write" : "read", use->work->site)};
    use->work->describe_as_first(finding);
    buffer.describe(finding);
    return findings_->add(std::move(finding));
  }
}

void StreamRaceChecker::forget(const Buffer& buffer) {
  if (histories_.erase(buffer.base) != 0 && buffer.host_can_access()) update_watch();
}

void StreamRaceChecker::retire(const std::vector<const Timestamp*>& threads) {
  const auto is_over = [&](const Use& use) {
    return std::all_of(threads.begin(), threads.end(),
                       [&](const Timestamp* now) { return now->happens_after(use.epoch); });
  };
  for (auto& [base, history] : histories_) {
    for (auto& [actor, by_one] : history.by_actor) {
      while (!by_one.uses.empty() && is_over(by_one.uses.front())) by_one.pop();
    }
    std::erase_if(history.by_actor, [](const auto& entry) { return entry.second.uses.empty(); });
  }
  std::erase_if(histories_, [](const auto& entry) { return entry.second.by_actor.empty(); });
  update_watch();
}

void StreamRaceChecker::update_watch() {
  ByteRange watched = unawaited_copies_.bounds();
  for (const auto& [base, history] : histories_) {
    if (history.buffer->host_can_access()) watched.include({base, base + history.buffer->size});
  }
  watch_.in_use.set(watched);
  ++watch_.version;
}

}  // namespace warpbook::sim::runtime
