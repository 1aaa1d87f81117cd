// The simulator's options; docs/simulator.md explains each.
#pragma once

#include "protocol/options.h"

namespace warpbook::sim::runtime {

inline constexpr int kMaxDevices = 4;

struct Options : records::ProcessOptions {
  std::uint64_t scaled(std::uint64_t limit) const {
    return static_cast<std::uint64_t>(static_cast<double>(limit) * limit_scale);
  }
  std::uint64_t memory_limit() const { return scaled(device_memory); }
};

// `base`, overridden by a JSON object; null or "" changes nothing. Bad options end the process.
Options read_options(const char* text, Options base);

}  // namespace warpbook::sim::runtime
