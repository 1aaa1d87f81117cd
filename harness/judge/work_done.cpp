#include "judge/work_done.h"

namespace warpbook {

double counter_of(const records::Launch& launch, const std::string& name) {
  const auto count = launch.counters.counts.find(name);
  return count == launch.counters.counts.end() ? 0 : static_cast<double>(count->second);
}

WorkDone work_of(std::span<const records::Launch> launches) {
  constexpr double kWordBytes = 4, kLanes = 32;
  WorkDone work;
  for (const records::Launch& launch : launches) {
    const auto count = [&](const std::string& name) { return counter_of(launch, name); };
    work.read_bytes += count("global_load_bytes") + count("tma_load_bytes") +
                       count("constant_bytes") + kWordBytes * count("texture_fetches");
    work.written_bytes += count("global_store_bytes") + count("tma_store_bytes") +
                          kWordBytes * count("global_atomics");
    work.most_multiply_adds += count("lane_instructions") + count("tensor_multiply_adds");
    work.instructions += count("warp_instructions") + count("tensor_multiply_adds") / kLanes;
  }
  return work;
}

}  // namespace warpbook
