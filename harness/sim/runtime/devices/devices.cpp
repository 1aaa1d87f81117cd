#include "sim/runtime/devices/devices.h"

namespace warpbook::sim::runtime {
namespace {

// How a GPU that `unlike_devices` mixes in differs from the modelled one.
struct OtherGpu {
  const char* name;
  int major;
  int minor;
  int sms;
  int max_warps_per_sm;
  int max_blocks_per_sm;
  int shared_kib_per_sm;
  int max_shared_kib_per_block;
  int l2_mib;
  int clock_mhz;
  int memory_clock_mhz;
  int memory_bus_bits;
  int memory_eighths;  // Its share of the `device_memory` option.
};

// An empty place is for the modelled GPU itself.
constexpr std::optional<OtherGpu> kUnlikeGpus[kMaxDevices] = {
    OtherGpu{"T4", 7, 5, 40, 32, 16, 64, 64, 4, 1590, 5001, 256, 2}, std::nullopt,
    OtherGpu{"A10", 8, 6, 72, 48, 16, 100, 99, 6, 1695, 6251, 384, 3},
    OtherGpu{"A100", 8, 0, 108, 64, 32, 164, 163, 40, 1410, 1215, 5120, 4}};

void turn_into(const OtherGpu& other, GpuSpec& spec) {
  spec.name = other.name;
  spec.major = other.major;
  spec.minor = other.minor;
  spec.sms = other.sms;
  spec.max_warps_per_sm = other.max_warps_per_sm;
  spec.max_blocks_per_sm = other.max_blocks_per_sm;
  spec.shared_bytes_per_sm = other.shared_kib_per_sm << 10;
  spec.max_shared_bytes_per_block = other.max_shared_kib_per_block << 10;
  spec.l2_bytes = other.l2_mib << 20;
  spec.clock_khz = other.clock_mhz * 1000;
  spec.memory_clock_khz = other.memory_clock_mhz * 1000;
  spec.memory_bus_bits = other.memory_bus_bits;
}

}  // namespace

Devices::Devices(const GpuSpec& gpu, const Options& options) : modelled_gpu_(gpu) {
  const std::uint64_t eighth = options.memory_limit() / 8;
  for (int index = 0; index < options.devices; ++index) {
    Device& device = devices_.emplace_back(Device{index, gpu, 8 * eighth, {}});
    const auto& other = kUnlikeGpus[(options.seed + index) % kMaxDevices];
    if (!options.unlike_devices || !other) continue;
    turn_into(*other, device.spec);
    device.memory_bytes = other->memory_eighths * eighth;
  }
}

Device& Devices::at(ApiCall& call, int index) {
  if (index < 0 || index >= count()) {
    call.fail(CudaError::kInvalidDevice, FindingType::kInvalidApiBadDevice,
              {{fact::kDevice, index}, {fact::kDevices, count()}});
  }
  return devices_[index];
}

void Devices::set_peer_access(ApiCall& call, int peer, bool enabled) {
  if (at(call, peer).index == call.device() && enabled) {
    call.fail(CudaError::kPeerAccessUnsupported, FindingType::kInvalidApiHandledError);
  }
  bool& access = current(call).settings.peer_access[peer];
  if (access == enabled) {
    call.fail(enabled ? CudaError::kPeerAccessAlreadyEnabled : CudaError::kPeerAccessNotEnabled,
              FindingType::kInvalidApiHandledError);
  }
  access = enabled;
}

void Devices::reset(int index) {
  devices_[index].settings = {};
  for (Device& other : devices_) other.settings.peer_access[index] = false;
}

}  // namespace warpbook::sim::runtime
