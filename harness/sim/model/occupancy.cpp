#include "sim/model/occupancy.h"

#include <algorithm>
#include <cmath>

#include "sim/core/gpu_spec.h"
#include "sim/model/model.h"

namespace warpbook::sim::model {
namespace {

constexpr int kRegisterGrain = 256;
constexpr int kSharedGrain = 128;

template <typename T>
T round_up(T value, int grain) {
  return (value + grain - 1) / grain * grain;
}

}  // namespace

int limit_by_registers(const GpuSpec& gpu, int warps_per_block, int registers_per_thread) {
  const int per_warp = round_up(std::max(registers_per_thread, 1) * kWarpSize, kRegisterGrain);
  // Each scheduler has its own part of the register file.
  const int warps = gpu.registers_per_sm / gpu.schedulers_per_sm / per_warp * gpu.schedulers_per_sm;
  return warps / warps_per_block;
}

int limit_by_shared(const GpuSpec& gpu, std::uint64_t shared_bytes) {
  if (shared_bytes > static_cast<std::uint64_t>(gpu.shared_bytes_per_sm)) return 0;
  const int taken =
      round_up(static_cast<int>(shared_bytes), kSharedGrain) + gpu.reserved_shared_bytes();
  return std::min(gpu.max_blocks_per_sm, gpu.shared_bytes_per_sm / taken);
}

int resident_blocks(const GpuSpec& gpu, int threads_per_block, int registers_per_thread,
                    std::uint64_t shared_bytes) {
  if (threads_per_block < 1 || threads_per_block > kMaxThreadsPerBlock) return 0;
  const int warps = round_up(threads_per_block, kWarpSize) / kWarpSize;
  return std::min({gpu.max_warps_per_sm / warps,
                   limit_by_registers(gpu, warps, registers_per_thread),
                   limit_by_shared(gpu, shared_bytes)});
}

Occupancy::Occupancy(const GpuSpec& gpu, const LaunchInfo& launch)
    : blocks(static_cast<double>(launch.grid.count())),
      warps_per_block(static_cast<int>(round_up(launch.block.count(), kWarpSize) / kWarpSize)),
      block_limit(
          std::max(1, model::resident_blocks(gpu, static_cast<int>(launch.block.count()),
                                             launch.registers_per_thread, launch.shared_bytes))),
      block_limit_by_shared(std::max(1, limit_by_shared(gpu, launch.shared_bytes))),
      registers_per_thread(launch.registers_per_thread) {
  sms = std::min<double>(blocks, gpu.sms);
  busiest_blocks = std::ceil(blocks / gpu.sms);
  blocks_per_sm = static_cast<int>(std::min<double>(block_limit, busiest_blocks));
  resident_blocks = std::min<double>(blocks, block_limit * gpu.sms);
  l1_bytes = gpu.l1_and_shared_bytes_per_sm -
             block_limit * (1.0 * launch.shared_bytes + gpu.reserved_shared_bytes());
}

}  // namespace warpbook::sim::model
