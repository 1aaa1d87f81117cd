// The bulk stores of a launch, whose destinations nobody may use until their threads have waited.
#pragma once

#include "sim/checkers/asynchronous/hazard_log.h"

namespace warpbook::sim::races {

class GlobalStores {
 public:
  bool has_any_in(const Allocation& allocation) const { return stores_.contains(allocation.id); }
  void add(const Allocation& allocation, const Extent& extent, const Party& store,
           const ClusterOrder& order);
  // `order` is that of the accessing thread's cluster.
  void check(const Allocation& allocation, const Extent& extent, const Party& access,
             const ClusterOrder& order, HazardLog& log) const;

 private:
  struct Store {
    std::uint64_t begin;
    Party party;
    std::shared_ptr<const std::vector<Time>> awaited;  // Its cluster's, which it may outlive.
  };

  // By allocation, and then by where they end. A store replaces those that it overlaps.
  std::map<std::uint32_t, std::map<std::uint64_t, Store>> stores_;
};

}  // namespace warpbook::sim::races
