#include "sim/model/cost.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/model/latency.h"
#include "sim/model/replay.h"

namespace warpbook::sim::model {
namespace {

// Parts of the GPU work side by side, so the busiest decides; but two that are about equally busy
// get in each other's way.
constexpr double kAmongParts = 5;
constexpr double kPartsAndLatency = 2;

// How often in a launch a resident warp reaches a global atomic. If only once, at its end, the
// queue cannot overlap the rest of the work.
double atomic_rounds(const LaunchTally& tally) {
  const Occupancy& occupancy = tally.occupancy;
  double per_warp = 1;
  for (const auto& access : tally.accesses) {
    if (!access || access->atomic_passes == 0) continue;
    per_warp = std::max(
        per_warp, tally.scaled(std::ranges::max(access->requests_by_warp)) / occupancy.blocks);
  }
  return per_warp * occupancy.blocks / occupancy.resident_blocks;
}

std::vector<double> cost_shares(const LaunchTally& tally, const std::vector<Demand>& demands,
                                const Limits& totals, const Limits& limits,
                                const std::vector<double>& latency_shares) {
  const auto weight = [&](int limit) { return std::pow(limits[limit], kPartsAndLatency); };
  double passes = 0;
  for (const auto& access : tally.accesses) {
    if (access) passes += static_cast<double>(access->atomic_passes);
  }
  std::vector<double> shares(demands.size());
  for (std::size_t pc = 0; pc < demands.size(); ++pc) {
    shares[pc] = weight(kLatency) * latency_shares[pc];
    for (int limit = 0; limit < kAtomicQueue; ++limit) {
      if (totals[limit] > 0)
        shares[pc] += weight(limit) * demands[pc].seconds[limit] / totals[limit];
    }
    if (tally.accesses[pc] && passes > 0) {
      shares[pc] += (weight(kAtomicQueue) + weight(kHandover)) *
                    static_cast<double>(tally.accesses[pc]->atomic_passes) / passes;
    }
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = total > 0 ? share / total : 0;
  return shares;
}

}  // namespace

std::string_view name_of(Limit limit) {
  static constexpr std::array<std::string_view, kLimitCount> kNames = {
      "issue",   "integer",  "double",  "special",      "tensor", "l1",     "constant",
      "texture", "barriers", "l2_port", "l2",           "dram",   "bus_in", "bus_out",
      "peer",    "atomics",  "lock",    "block_starts", "latency"};
  return kNames[limit];
}

Estimate estimate(const LaunchTally& tally) {
  const GpuSpec& gpu = tally.gpu;
  const Occupancy& occupancy = tally.occupancy;
  const std::vector<Demand> by_pc = demands(tally);
  Estimate result;
  Limits totals{};
  double shared_seconds = 0;
  double read = 0;
  double written = 0;
  for (const Demand& demand : by_pc) {
    for (int limit = 0; limit < kLimitCount; ++limit) totals[limit] += demand.seconds[limit];
    shared_seconds += demand.shared_seconds;
    read += demand.dram_bytes_read;
    written += demand.dram_bytes_written;
    result.cost.pcie_bytes_in += demand.pcie_bytes_in;
    result.cost.pcie_bytes_out += demand.pcie_bytes_out;
  }

  Limits& limits = result.limits;
  limits = totals;
  result.dram_bytes = read + written;
  // Reads evict the dirty lines that earlier work left in L2, unless the kernel leaves as many
  // itself.
  limits[kDram] +=
      std::max(0.0, std::min(read, gpu.dirty_l2_bytes) - written) * gpu.seconds.dram_byte;
  for (int limit = 0; limit < kL2; ++limit) {
    limits[limit] *= occupancy.busiest_blocks / occupancy.blocks;
  }
  const auto [less, more] = std::minmax(limits[kPcieIn], limits[kPcieOut]);
  const double pcie = more + gpu.transfers.zero_copy_duplex_slowdown * less;
  limits[kAtomicQueue] = tally.contention.queue_seconds(occupancy, tally.scale());
  limits[kHandover] =
      tally.contention.handover_seconds(occupancy, tally.scale(), tally.code.may_lock);
  limits[kBlockStarts] =
      occupancy.blocks *
      std::max(gpu.seconds.block_start, occupancy.warps_per_block * gpu.seconds.warp_start);
  const Latency waiting = latency(tally, by_pc);
  const auto replay = [&](Hardware hardware) {
    return replay_seconds(tally, by_pc, waiting.cycles, hardware);
  };
  limits[kLatency] = tally.code.is_pipelined ? replay(Hardware::kPrivate) : waiting.seconds;

  const double parts = soft_maximum(std::span(limits).first(kPcieIn), kAmongParts);
  const double running = tally.code.is_pipelined
                             ? std::max(parts, replay(Hardware::kShared))
                             : soft_maximum(std::array{parts, waiting.seconds}, kPartsAndLatency);
  const double queueing = std::max(running, limits[kAtomicQueue]) +
                          std::min(running, limits[kAtomicQueue]) / atomic_rounds(tally);
  const double seconds =
      std::max({queueing, pcie, limits[kPeerLink], limits[kHandover], limits[kBlockStarts]});
  result.cost.seconds = gpu.seconds.kernel_start + seconds;

  // Another kernel can use what this one leaves of the block slots and of the busiest part.
  double used = std::max(totals[kL2], totals[kDram]);
  for (int limit = 0; limit < kL2; ++limit) {
    used = std::max(used, totals[limit] / gpu.sms);
  }
  const double slots = occupancy.blocks / occupancy.block_limit / gpu.sms;
  result.cost.device_share = std::min(1.0, std::max(slots, used / result.cost.seconds));

  const auto worst = static_cast<Limit>(std::ranges::max_element(limits) - limits.begin());
  result.bottleneck = name_of(worst);
  if (worst == kLoadStore && 2 * shared_seconds > totals[kLoadStore]) result.bottleneck = "shared";
  if (seconds < gpu.seconds.kernel_start) result.bottleneck = "launch";
  result.shares = cost_shares(tally, by_pc, totals, limits, waiting.shares);
  return result;
}

}  // namespace warpbook::sim::model
