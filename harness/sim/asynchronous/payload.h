// The bytes of one asynchronous copy on their way, with the marks of those that are undefined.
#pragma once

#include "sim/asynchronous/operands.h"

namespace warpbook::sim::engine {

// The stretches of one memory that a copy reads or writes.
struct Side {
  Location memory;
  std::vector<Extent> extents;  // Each one's `stored` is its place in the payload.
};

struct Reduction {
  alu::AtomicFunction combine = nullptr;  // Null for a plain copy.
  std::uint32_t element_bytes = 0;
};

class Payload {
 public:
  // It starts as defined zeros.
  Payload(Warp& warp, const Op& op, std::size_t bytes);

  std::span<std::byte> bytes() { return bytes_; }
  Extent extent(std::uint64_t offset, std::uint32_t bytes, int lane, std::size_t place) const {
    return {offset, bytes, lane, bytes_.data() + place};
  }

  // Both tell the observers first. `barrier` counts the bytes, if the queue is kMbarrier.
  void read(const Side& side, AsyncQueue queue, BarrierAddress barrier = {});
  void write(const Side& side, AsyncQueue queue, BarrierAddress barrier = {},
             Reduction reduction = {});

 private:
  std::size_t place_of(const Extent& extent) const { return extent.stored - bytes_.data(); }
  void announce(const Side& side, AccessKind kind, AsyncQueue queue, BarrierAddress barrier) const;
  Taint taint_at(const Location& memory, int lane, std::uint64_t offset) const;
  void write_taints(const Location& memory, const Extent& extent) const;
  void reduce(const Location& memory, const Extent& extent, Reduction reduction) const;

  Warp& warp_;
  const Op& op_;
  std::vector<std::byte> bytes_;
  std::map<std::size_t, std::pair<std::uint8_t, Taint>> undefined_;  // Its defined bits, and why.
};

}  // namespace warpbook::sim::engine
