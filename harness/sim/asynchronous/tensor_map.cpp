#include "sim/core/tensor_map.h"

namespace warpbook::sim {

std::uint32_t TensorMap::element_bytes() const {
  constexpr std::array<std::uint8_t, 13> kBytes = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  return kBytes.at(static_cast<std::size_t>(type));
}

std::uint64_t TensorMap::rows() const {
  std::uint64_t count = 1;
  for (int axis = 1; axis < rank; ++axis) count *= rows_along(axis);
  return count;
}

std::optional<Facts> TensorMap::broken_rule() const {
  constexpr std::uint64_t kMaxSize = std::uint64_t{1} << 32;
  constexpr std::uint64_t kMaxStride = (std::uint64_t{1} << 40) - 1;
  constexpr std::uint64_t kMaxBoxSide = 256, kMaxStep = 8, kMaxBoxBytes = 228 << 10;
  std::optional<Facts> broken;
  const auto require = [&](bool holds, const char* rule, const char* argument, int index,
                           std::uint64_t value, std::uint64_t limit) {
    if (holds || broken) return;
    broken = Facts{{fact::kReason, rule},
                   {fact::kArgument, argument},
                   {fact::kValue, value},
                   {fact::kLimit, limit}};
    if (index >= 0) broken->set(fact::kIndex, index);
  };
  const auto at_most = [&](const char* argument, int index, std::uint64_t value,
                           std::uint64_t limit) {
    require(value <= limit, "at-most", argument, index, value, limit);
  };
  const auto from_one_to = [&](const char* argument, int index, std::uint64_t value,
                               std::uint64_t limit) {
    require(value - 1 < limit, "from-one", argument, index, value, limit);
  };

  at_most("tensorDataType", -1, static_cast<int>(type), static_cast<int>(TensorType::kTf32Flushed));
  from_one_to("tensorRank", -1, rank, kMaxRank);
  at_most("swizzle", -1, swizzle, 3);
  at_most("oobFill", -1, fills_nan, 1);
  if (broken) return broken;

  require(address % kChunkBytes == 0, "address", "globalAddress", -1, address % kChunkBytes,
          kChunkBytes);
  for (int axis = 0; axis < rank; ++axis) {
    from_one_to("globalDim", axis, sizes[axis], kMaxSize);
    from_one_to("boxDim", axis, box[axis], kMaxBoxSide);
    from_one_to("elementStrides", axis, steps[axis], kMaxStep);
    if (axis + 1 == rank) break;
    require(strides[axis] % kChunkBytes == 0, "stride", "globalStrides", axis, strides[axis],
            kChunkBytes);
    at_most("globalStrides", axis, strides[axis], kMaxStride);
  }
  if (broken) return broken;

  require(row_bytes() % kChunkBytes == 0, "row", "boxDim", 0, row_bytes(), kChunkBytes);
  require(swizzle == 0 || row_bytes() <= swizzle_span(), "swizzle", "boxDim", 0, row_bytes(),
          swizzle_span());
  require(rows() * row_bytes() <= kMaxBoxBytes, "box", "boxDim", -1, rows() * row_bytes(),
          kMaxBoxBytes);
  require(fills_nan == 0 || type >= TensorType::kF16, "fill", "oobFill", -1, fills_nan, 0);
  return broken;
}

}  // namespace warpbook::sim
