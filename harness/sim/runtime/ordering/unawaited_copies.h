// An asynchronous copy to pageable memory holds the host until it is done, so its result can be
// read at once. But CUDA does not promise that, and with pinned memory the same code races.
#pragma once

#include "sim/core/finding.h"
#include "sim/runtime/ordering/byte_range.h"
#include "sim/runtime/ordering/host_watch.h"
#include "sim/runtime/ordering/timestamp.h"

namespace warpbook::sim::runtime {

class UnawaitedCopies {
 public:
  void add(ByteRange destination, Epoch epoch, const std::string& call, const HostSite& site);
  // The program has waited for `end`.
  void awaited(const Timestamp& end);
  // Notes a read of a copy's result, and shrinks `safe` to leave out every copy that remains.
  void check(ByteRange range, HostAccess access, ByteRange& safe, FindingLog& findings);
  ByteRange bounds() const;
  void clear() { copies_.clear(); }

 private:
  struct Copy {
    ByteRange destination;
    Epoch epoch;
    std::string call;
    HostSite site;
  };

  std::vector<Copy> copies_;  // Oldest first.
};

}  // namespace warpbook::sim::runtime
