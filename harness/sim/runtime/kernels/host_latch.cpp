#include "sim/runtime/kernels/host_latch.h"

#include <algorithm>

namespace warpbook::sim::runtime {
namespace {

struct PolledMemory {
  std::shared_ptr<Buffer> buffer;
  ByteSet polled;
  std::vector<std::byte> last_seen;  // From the first polled byte to the last.

  bool has_changed() const {
    if (buffer->freed) return false;
    const std::uint64_t first = polled.bounds().begin;
    ByteSet changed;
    for (std::uint64_t at = first; at < first + last_seen.size(); ++at) {
      if (buffer->bytes[at] != last_seen[at - first]) changed.append({at, at + 1});
    }
    return changed.overlap(polled).count != 0;
  }
};

bool is_hang(const Finding& finding) { return kind_of(finding.type) == FindingKind::kHang; }

}  // namespace

void doubt_hang(Scheduler& scheduler, Region& region, const std::vector<Footprint>& footprints,
                const HostSite& launch) {
  if (std::ranges::none_of(region.report().findings.findings(), is_hang)) return;
  std::vector<PolledMemory> flags;
  for (const Footprint& used : footprints) {
    if (!used.buffer->host_can_access() || used.buffer->freed) continue;
    const auto [begin, end] = used.atomic_reads.bounds();
    const std::byte* const bytes = used.buffer->bytes;
    flags.push_back({used.buffer, used.atomic_reads, {bytes + begin, bytes + end}});
  }
  scheduler.doubt_fault([&scheduler, &region, flags = std::move(flags), launch] {
    if (std::ranges::none_of(flags, &PolledMemory::has_changed)) return;
    Report& report = region.report();
    for (Finding& finding : report.findings.take()) {
      if (!is_hang(finding)) report.findings.add(std::move(finding));
    }
    report.add_unsupported("a kernel that waits for what the host does after launching it", launch);
    scheduler.set_fault(CudaError::kNotSupported);
  });
}

}  // namespace warpbook::sim::runtime
