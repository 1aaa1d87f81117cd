// The engine's limits. docs/engine.md states those that a program can meet.
#pragma once

#include <cstdint>

namespace warpbook::sim::engine {

// CUDA's, on every GPU.
inline constexpr std::uint32_t kMaxParameterBytes = 32 << 10;
inline constexpr std::uint32_t kMaxStackBytes = 512 << 10;

// Ours.
inline constexpr std::uint32_t kMaxSharedBytes = 1 << 20;
inline constexpr std::uint32_t kMaxRegisterBytes = 16 << 20;  // Per warp.
inline constexpr std::uint64_t kMaxResidentBytes = std::uint64_t{4} << 30;
inline constexpr std::uint32_t kMaxCallDepth = 4096;
inline constexpr std::uint64_t kMaxBadAccesses = 1 << 24;  // Per launch.

}  // namespace warpbook::sim::engine
