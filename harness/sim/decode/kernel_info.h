// What the runtime needs to know about a kernel before it can launch it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/types.h"

namespace warpbook::sim {

struct KernelInfo {
  struct Parameter {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };
  std::vector<Parameter> parameters;
  std::uint32_t static_shared_bytes = 0;
  bool is_asynchronous = false;  // It has asynchronous work, mbarriers or a cluster's instructions.
  std::uint32_t local_bytes = 0;
  std::uint64_t max_threads = 0;         // From __launch_bounds__, or 0.
  std::optional<Dim3> required_cluster;  // From __cluster_dims__.
};

}  // namespace warpbook::sim
