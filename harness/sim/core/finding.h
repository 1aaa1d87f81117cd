// What the simulator found wrong, as bare facts. The grader puts them into words.
#pragma once

#include <map>
#include <optional>

#include "protocol/faults.h"
#include "protocol/findings.h"
#include "sim/core/types.h"

namespace warpbook::sim {

// One side of a finding: who did what, and where.
struct Site {
  std::string role;  // "read", "write", "allocated", "launch", ...
  DeviceSite device;
  HostSite host;
  std::optional<Dim3> block;
  std::optional<Dim3> thread;
};

struct Finding {
  explicit Finding(FindingType type, std::vector<Site> sites = {}, Facts facts = {});

  FindingType type;
  std::vector<Site> sites;  // The first is the one to point at.
  Facts facts;
  std::uint64_t count = 1;  // This case and the others like it.
  bool is_note = false;     // Worth knowing, but no failure. It starts as the registry says.
};

// Keeps one case of each problem at each place, and counts the rest.
class FindingLog {
 public:
  void add(Finding finding);
  const std::vector<Finding>& findings() const { return findings_; }
  std::vector<Finding> take();

 private:
  std::vector<Finding> findings_;
  std::map<std::string, std::size_t> index_by_place_;
};

}  // namespace warpbook::sim
