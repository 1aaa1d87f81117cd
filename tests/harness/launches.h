// Made-up reports, for the tests of what the judge concludes from them.
#pragma once

#include "protocol/report.h"

namespace warpbook {

inline records::Launch launch_of(const std::string& kernel,
                                 std::map<std::string, std::uint64_t> counts) {
  records::Launch launch;
  launch.kernel = kernel;
  launch.counters.counts = std::move(counts);
  return launch;
}

inline records::Report report_of(const std::vector<records::Launch>& launches) {
  records::Report report;
  report.launches = launches;
  report.timeline.resize(launches.size());
  return report;
}

}  // namespace warpbook
