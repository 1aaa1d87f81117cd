#include "sim/runtime/ordering/unawaited_copies.h"

#include <algorithm>

#include "sim/runtime/calls/host_site.h"

namespace warpbook::sim::runtime {

void UnawaitedCopies::add(ByteRange destination, Epoch epoch, const std::string& call,
                          const HostSite& site) {
  constexpr std::size_t kRememberedCopies = 64;
  if (copies_.size() == kRememberedCopies) copies_.erase(copies_.begin());
  copies_.push_back({destination, epoch, call, site});
}

void UnawaitedCopies::awaited(const Timestamp& end) {
  std::erase_if(copies_, [&](const Copy& copy) { return end.happens_after(copy.epoch); });
}

void UnawaitedCopies::check(ByteRange range, HostAccess access, ByteRange& safe,
                            FindingLog& findings) {
  // One note for each copy is enough, and after a write the memory may be in use for something
  // else.
  std::erase_if(copies_, [&](const Copy& copy) {
    if (!copy.destination.overlaps(range)) return false;
    if (access == HostAccess::kRead || access == HostAccess::kAtomicRead) {
      findings.add(Finding(FindingType::kStreamRacePageableResult,
                           {host_site("read", capture_host_site()), host_site("write", copy.site)},
                           {{fact::kFirst, copy.call}}));
    }
    return true;
  });
  for (const Copy& copy : copies_) {
    if (copy.destination.begin >= range.end) {
      safe.end = std::min(safe.end, copy.destination.begin);
    } else {
      safe.begin = std::max(safe.begin, copy.destination.end);
    }
  }
}

ByteRange UnawaitedCopies::bounds() const {
  ByteRange all;
  for (const Copy& copy : copies_) all.include(copy.destination);
  return all;
}

}  // namespace warpbook::sim::runtime
