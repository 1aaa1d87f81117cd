// Which host addresses unfinished device work may be using. The hooks that run before each access
// in host code read this without a lock, to skip nearly all checks.
#pragma once

#include <atomic>
#include <cstdint>

namespace warpbook::sim::runtime {

enum class HostAccess { kRead, kWrite, kAtomicRead, kAtomicWrite };

struct HostWatch {
  std::atomic<std::uint64_t> begin{0};
  std::atomic<std::uint64_t> end{0};
  std::atomic<std::uint64_t> version{1};  // Changes whenever a safe address may have become unsafe.
};

}  // namespace warpbook::sim::runtime
