// The box of a tensor that one cp.async.bulk.tensor moves.
#pragma once

#include "sim/asynchronous/payload.h"
#include "sim/core/tensor_map.h"

namespace warpbook::sim::engine {

// In the payload, the box's rows follow one another with no gap and no swizzle.
class TensorBox {
 public:
  // Reads the map at `address`, and a coordinate from each of the Op's sources from `first` on.
  TensorBox(const Issuer& issuer, std::uint64_t address, int first, AccessKind global_kind);

  const TensorMap& map() const { return map_; }
  std::uint32_t bytes() const { return map_.rows() * map_.row_bytes(); }

  // The parts of the box that lie inside the tensor.
  Side in_global(const Payload& payload) const;
  Side in_shared(const Payload& payload, std::uint64_t address, Within within) const;
  // A load gives what lies outside the tensor the map's filling, and rounds tf32.
  void load(Payload& payload, BarrierAddress barrier) const;

 private:
  void read_map(std::uint64_t address);
  std::optional<std::uint64_t> address_of_row(std::uint32_t row) const;

  const Issuer& issuer_;
  AccessKind global_kind_;
  TensorMap map_;
  std::array<std::int64_t, TensorMap::kMaxRank> corner_{};
};

}  // namespace warpbook::sim::engine
