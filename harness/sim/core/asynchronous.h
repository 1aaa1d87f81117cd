// What observers are told of asynchronous work: copies and matrix products that go on after the
// instruction that issued them, and the mbarriers and cluster barriers that threads wait at.
//
// The engine does such work at once. Only the checker knows that a GPU might not have.
#pragma once

#include <span>

#include "sim/core/instruction.h"
#include "sim/core/memory.h"

namespace warpbook::sim {

// An mbarrier, or the barrier of a cluster, which counts as being in its first block.
struct BarrierAddress {
  static constexpr std::uint32_t kCluster = UINT32_MAX;

  std::uint64_t block = 0;
  int slot = 0;
  std::uint32_t offset = 0;  // In the block's shared memory, or kCluster.
};

// Consecutive bytes that asynchronous work reads or writes.
struct Extent {
  std::uint64_t offset;  // In the allocation, or in the block's shared memory.
  std::uint32_t bytes;
  int lane;                           // The one that issued the work.
  const std::byte* stored = nullptr;  // Copies: where the bytes are while on their way.
};

// One side of a copy, or an operand of a matrix product. Always in bounds.
struct AsyncAccess {
  AsyncQueue queue;
  AccessKind kind;               // A reduction is kAtomic.
  const Allocation* allocation;  // Null for shared memory.
  int slot;                      // Shared memory: the block that has it.
  const std::byte* memory;       // What the offsets index.
  std::span<const Extent> extents;
  BarrierAddress barrier{};  // AsyncQueue::kMbarrier: the one that counts the bytes.
};

struct AsyncEvent {
  enum class Kind : std::uint8_t {
    kCommit,      // The lanes close a group of `queue`.
    kWaitGroups,  // All but their latest `pending` groups of `queue` are done.
    kWaitReads,   // Likewise, but those have only finished reading their sources.
    kProxyFence,  // fence.proxy.async, for shared memory.
    kInitFence,   // fence.mbarrier_init.
    kInit,        // Of `barrier`.
    kInvalidate,
    kArrive,         // The lanes arrive at `barrier`.
    kCopiesArrive,   // Their earlier cp.async will, once done.
    kBytesArrive,    // The work that they have just issued will, once done.
    kPhaseComplete,  // The last of those three completed the phase of `barrier`.
    kPhaseSeen,      // The lanes' wait at `barrier` has succeeded.
  };

  Kind kind;
  AsyncQueue queue = AsyncQueue::kMbarrier;
  std::uint32_t pending = 0;
  BarrierAddress barrier{};
  bool is_relaxed = false;  // An arrival that is no release.
  bool by_parity = false;   // A wait that names no arrival's state.
};

}  // namespace warpbook::sim
