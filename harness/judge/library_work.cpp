#include "judge/library_work.h"

#include <algorithm>

#include "judge/host_compute.h"
#include "judge/work_done.h"

namespace warpbook {
namespace {

// The partial results of a fixed grid can outnumber the elements of a small problem.
constexpr double kMostBytesOfPartialResults = 16 << 10;

// Without the template arguments, where an answer's own kernel may name a library's types.
std::string qualified_name(const records::Launch& launch) {
  return launch.kernel.substr(0, launch.kernel.find('<'));
}

bool is_library_kernel(const records::Launch& launch) {
  const std::string name = "::" + qualified_name(launch);
  return name.find("::cub::") != std::string::npos || name.find("::thrust::") != std::string::npos;
}

}  // namespace

std::optional<records::Finding> find_library_work(const records::Report& report,
                                                  std::size_t least_bytes) {
  if (least_bytes < kSmallestJudgedBytes) return std::nullopt;
  if (std::ranges::none_of(report.launches, is_library_kernel)) return std::nullopt;

  std::vector<records::Launch> theirs, own;
  for (const records::Launch& launch : report.launches) {
    (is_library_kernel(launch) ? theirs : own).push_back(launch);
  }
  const auto least = static_cast<double>(least_bytes);
  const WorkDone library = work_of(theirs);
  const bool reads_the_data = library.read_bytes > std::max(least, kMostBytesOfPartialResults);
  const bool works_alone = library.touched_bytes() >= least && work_of(own).touched_bytes() < least;
  if (!reads_the_data && !works_alone) return std::nullopt;

  const records::Launch& busiest =
      *std::ranges::max_element(theirs, {}, [](const records::Launch& each) {
        return work_of({&each, 1}).touched_bytes();
      });
  const std::string name = qualified_name(busiest);
  const std::string seen = name.substr(name.rfind(':') + 1) + ", a kernel of Thrust or CUB";
  return records::Finding{FindingType::kShortcutLibrary, {{fact::kSeen, seen}}, {busiest.site}};
}

}  // namespace warpbook
