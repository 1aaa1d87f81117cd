// What cuTensorMapEncodeTiled puts in the 128 opaque bytes of a CUtensorMap, for the TMA to read.
#pragma once

#include <optional>

#include "protocol/findings.h"
#include "sim/core/types.h"

namespace warpbook::sim {

// Numbered as CUtensorMapDataType is.
enum class TensorType : std::uint8_t {
  kU8,
  kU16,
  kU32,
  kS32,
  kU64,
  kS64,
  kF16,
  kF32,
  kF64,
  kBf16,
  kF32Flushed,
  kTf32,
  kTf32Flushed,
};

struct TensorMap {
  static constexpr std::uint64_t kSignature = 0x70614d726f736e54;
  static constexpr int kMaxRank = 5;
  static constexpr std::uint32_t kChunkBytes = 16;  // What the TMA moves, and a swizzle, as one.

  std::uint64_t signature = kSignature;
  std::uint64_t address = 0;
  std::array<std::uint64_t, kMaxRank> sizes{};        // In elements, the innermost axis first.
  std::array<std::uint64_t, kMaxRank - 1> strides{};  // In bytes, from the second axis on.
  std::array<std::uint32_t, kMaxRank> box{};
  std::array<std::uint8_t, kMaxRank> steps{};  // The innermost is ignored.
  std::uint8_t rank = 0;
  TensorType type = TensorType::kU8;
  std::uint8_t swizzle = 0;  // 1, 2 or 3 for a span of 32, 64 or 128 bytes.
  std::uint8_t fills_nan = 0;

  std::uint32_t element_bytes() const;
  std::uint32_t row_bytes() const { return box[0] * element_bytes(); }
  std::uint32_t swizzle_span() const { return kChunkBytes << swizzle; }
  // How many rows a box has along an outer axis, and in all.
  std::uint32_t rows_along(int axis) const { return (box[axis] + steps[axis] - 1) / steps[axis]; }
  std::uint64_t rows() const;

  // The first of the driver's rules that it breaks, as the facts of a finding.
  std::optional<Facts> broken_rule() const;
};
static_assert(sizeof(TensorMap) <= 128);

}  // namespace warpbook::sim
