// The simulated devices: what each one is, and what the program has set on it.
#pragma once

#include "sim/core/gpu_spec.h"
#include "sim/runtime/calls/api_call.h"

namespace warpbook::sim::runtime {

// The defaults are CUDA's. Some are kept only for the program to read back.
struct DeviceSettings {
  std::array<bool, kMaxDevices> peer_access{};
  std::array<bool, kMaxDevices> pool_access{};  // Which other devices may use this one's pool.
  std::size_t printf_buffer_bytes = 8650752;
  std::size_t heap_bytes = 8 << 20;
  std::size_t stack_bytes = 1024;
  std::size_t pending_launches = 2048;
  std::size_t l2_fetch_bytes = 64;
  std::size_t persisting_l2_bytes = 0;
  std::uint64_t pool_release_threshold = 0;
  unsigned flags = 0;
  int cache_preference = 0;
  // Once a kernel that needs them has been launched, their sizes are fixed.
  bool has_heap = false;
  bool has_printf_buffer = false;
};

struct Device {
  int index = 0;
  GpuSpec spec;  // What it tells the program, and what launches are checked against.
  std::uint64_t memory_bytes = 0;
  DeviceSettings settings;

  std::size_t max_persisting_l2_bytes() const {
    return spec.major >= 8 ? spec.l2_bytes / 8 * 5 : 0;
  }
};

class Devices {
 public:
  Devices(const GpuSpec& gpu, const Options& options);

  // Every device runs and is timed as this one, even if `unlike_devices` gives it another spec.
  const GpuSpec& modelled_gpu() const { return modelled_gpu_; }
  int count() const { return static_cast<int>(devices_.size()); }
  Device& operator[](int index) { return devices_[index]; }
  // For an index that the program gave: fails the call if there is no such device.
  Device& at(ApiCall& call, int index);
  Device& current(const ApiCall& call) { return devices_[call.device()]; }

  bool has_peer_access(int from, int to) const { return devices_[from].settings.peer_access[to]; }
  void set_peer_access(ApiCall& call, int peer, bool enabled);
  void reset(int index);

 private:
  GpuSpec modelled_gpu_;
  std::vector<Device> devices_;
};

}  // namespace warpbook::sim::runtime
