// From the address operands of asynchronous instructions to the memory behind them.
#pragma once

#include "sim/asynchronous/cluster.h"

namespace warpbook::sim::engine {

// Where an operand may point.
enum class Within : std::uint8_t { kGlobal, kBlock, kCluster };

// In bounds and aligned.
struct Location {
  MemoryRegion region;
  Block* block = nullptr;    // That has the shared memory. Null for global memory.
  std::uint64_t offset = 0;  // In `region.bytes`.
};

// One thread's execution of one instruction. Its functions report what they refuse.
class Issuer {
 public:
  Issuer(Warp& warp, const Op& op, int lane) : warp(warp), op(op), lane(lane) {}

  std::uint64_t operand(int index) const { return warp.get(op.source(index), lane); }

  // `what` names the operand in a finding: "source", "destination", "mbarrier" or "tensor-map".
  std::optional<Location> locate(std::uint64_t address, std::uint64_t bytes, Within within,
                                 AccessKind kind, const char* what) const;
  bool is_aligned(std::uint64_t value, std::uint32_t alignment, const char* what) const;
  // Like those two, but a refusal ends the launch, since threads would wait for this work for ever.
  Location require(std::uint64_t address, std::uint64_t bytes, std::uint32_t alignment,
                   Within within, AccessKind kind, const char* what) const;

  void report(FindingType type, Facts facts) const;
  [[noreturn]] void halt(int cuda_error, FindingType type, Facts facts = {}) const;

  Warp& warp;
  const Op& op;
  int lane;
};

// Reports those of the Op's sources that are undefined.
void require_defined_operands(Warp& warp, const Op& op, LaneMask lanes);

}  // namespace warpbook::sim::engine
