#include "sim/checkers/asynchronous/global_stores.h"

#include <cstring>

namespace warpbook::sim::races {

void GlobalStores::add(const Allocation& allocation, const Extent& extent, const Party& store,
                       const ClusterOrder& order) {
  std::map<std::uint64_t, Store>& stores = stores_[allocation.id];
  const std::uint64_t end = extent.offset + extent.bytes;
  auto next = stores.upper_bound(extent.offset);
  while (next != stores.end() && next->second.begin < end) next = stores.erase(next);
  stores.emplace_hint(next, end, Store{extent.offset, store, order.awaited()});
}

void GlobalStores::check(const Allocation& allocation, const Extent& extent, const Party& access,
                         const ClusterOrder& order, HazardLog& log) const {
  const auto stores = stores_.find(allocation.id);
  if (stores == stores_.end()) return;
  const int thread = access.mark.thread;
  for (auto entry = stores->second.upper_bound(extent.offset);
       entry != stores->second.end() && entry->second.begin < extent.offset + extent.bytes;
       ++entry) {
    const auto& [begin, party, awaited] = entry->second;
    const Mark& store = party.mark;
    if (store.is(Mark::kStrong) && access.mark.is(Mark::kStrong)) continue;
    // The ordinary checker orders two clusters' threads, so it is enough that the issuer waited.
    const bool issuer_waited = (*awaited)[store.agent] > store.time;
    const Past& past = order.past_of(thread / kWarpSize, thread % kWarpSize);
    if (awaited == order.awaited() ? order.precedes(store, past, thread) : issuer_waited) continue;
    const bool rewrites =
        access.mark.is(Mark::kWrites) && extent.stored != nullptr &&
        std::memcmp(extent.stored, allocation.bytes + extent.offset, extent.bytes) == 0;
    log.add({rewrites ? Hazard::kSameValue : Hazard::kInFlight, access, party, &allocation,
             std::max(begin, extent.offset), 0, issuer_waited && !rewrites});
  }
}

}  // namespace warpbook::sim::races
