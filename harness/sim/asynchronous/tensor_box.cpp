#include "sim/asynchronous/tensor_box.h"

#include <algorithm>

#include "sim/alu/float_format.h"
#include "sim/execute/resolve.h"

namespace warpbook::sim::engine {
namespace {

constexpr std::uint32_t kMapAlignment = 64;
// Also how far apart the rows of a swizzle's pattern are.
constexpr std::uint32_t kBoxAlignment = 128;

// To nearest even, in a float's 19 upper bits. Even the flushed type keeps its subnormals here.
void round_to_tf32(std::span<std::byte> bytes) {
  constexpr alu::FloatFormat kSingle{8, 23}, kTf32{8, 10};
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(float)) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &bytes[at], sizeof bits);
    bits = kTf32.encode(std::bit_cast<float>(bits)) << (kSingle.width() - kTf32.width());
    std::memcpy(&bytes[at], &bits, sizeof bits);
  }
}

}  // namespace

TensorBox::TensorBox(const Issuer& issuer, std::uint64_t address, int first, AccessKind global_kind)
    : issuer_(issuer), global_kind_(global_kind) {
  read_map(address);
  const auto rank = std::ssize(issuer.op.sources()) - first;
  if (rank != map_.rank) {
    issuer.halt(kIllegalInstruction, FindingType::kInvalidPointerTensorMap,
                {{fact::kReason, "rank"}, {fact::kValue, rank}, {fact::kLimit, map_.rank}});
  }
  for (int axis = 0; axis < rank; ++axis) {
    corner_[axis] = static_cast<std::int32_t>(issuer.operand(first + axis));
    if (corner_[axis] >= 0 || global_kind == AccessKind::kLoad) continue;
    issuer.halt(kIllegalInstruction, FindingType::kOutOfBoundsNegativeCorner,
                {{fact::kIndex, axis}, {fact::kValue, corner_[axis]}});
  }
  if (!issuer.is_aligned(corner_[0] * map_.element_bytes(), TensorMap::kChunkBytes, "corner")) {
    issuer.warp.state->halt(kIllegalInstruction);
  }
}

void TensorBox::read_map(std::uint64_t address) {
  const auto refuse = [&](const char* reason) {
    issuer_.halt(kIllegalInstruction, FindingType::kInvalidPointerTensorMap,
                 {{fact::kReason, reason}});
  };
  const std::optional<MemoryRegion> region =
      resolve(issuer_.warp, issuer_.lane, address, {issuer_.op.pc, AccessKind::kLoad, 1});
  if (!region) issuer_.warp.state->halt(kIllegalAddress);
  if (region->space == MemorySpace::kLocal) refuse("local");
  if (region->space == MemorySpace::kShared) refuse("shared");
  const std::uint64_t within = address - region->address;
  if (region->size - within < sizeof map_) refuse("contents");
  std::memcpy(&map_, region->bytes + region->offset + within, sizeof map_);
  if (map_.signature != TensorMap::kSignature || map_.broken_rule()) refuse("contents");
  if (!issuer_.is_aligned(address, kMapAlignment, "tensor-map")) {
    issuer_.warp.state->halt(kMisalignedAddress);
  }
}

// Of the tensor's row that this row of the box lies in, if it lies in any.
std::optional<std::uint64_t> TensorBox::address_of_row(std::uint32_t row) const {
  std::uint64_t address = map_.address;
  for (int axis = 1; axis < map_.rank; ++axis) {
    const std::uint64_t at =
        corner_[axis] + std::int64_t{row % map_.rows_along(axis)} * map_.steps[axis];
    if (at >= map_.sizes[axis]) return std::nullopt;
    address += at * map_.strides[axis - 1];
    row /= map_.rows_along(axis);
  }
  return address;
}

Side TensorBox::in_global(const Payload& payload) const {
  const std::int64_t element = map_.element_bytes();
  const std::int64_t corner = corner_[0] * element;
  const std::int64_t begin = std::max<std::int64_t>(corner, 0);
  const std::int64_t end =
      std::min(corner + map_.row_bytes(), static_cast<std::int64_t>(map_.sizes[0]) * element);
  const char* const what = global_kind_ == AccessKind::kLoad ? "source" : "destination";
  Side side;
  for (std::uint32_t row = 0; row < map_.rows() && begin < end; ++row) {
    const std::optional<std::uint64_t> address = address_of_row(row);
    if (!address) continue;
    const Location at =
        issuer_.require(*address + begin, end - begin, 1, Within::kGlobal, global_kind_, what);
    if (side.extents.empty()) side.memory = at;
    // A stride so wrong that it leads into another allocation.
    if (at.region.bytes != side.memory.region.bytes) {
      issuer_.halt(kIllegalAddress, FindingType::kInvalidPointerTensorMap,
                   {{fact::kReason, "strides"}});
    }
    // A store finishes its last chunk, even past the row's end. That is not the program's mistake.
    const std::uint64_t spill =
        global_kind_ == AccessKind::kLoad ? 0 : -end & (TensorMap::kChunkBytes - 1);
    const std::uint64_t bytes = std::min(end - begin + spill, at.region.size - at.offset);
    side.extents.push_back(payload.extent(at.offset, bytes, issuer_.lane,
                                          std::size_t{row} * map_.row_bytes() + (begin - corner)));
  }
  return side;
}

Side TensorBox::in_shared(const Payload& payload, std::uint64_t address, Within within) const {
  constexpr std::uint32_t kChunk = TensorMap::kChunkBytes;
  const bool loads = global_kind_ == AccessKind::kLoad;
  const auto require = [&](std::uint64_t bytes) {
    return issuer_.require(address, bytes, kBoxAlignment, within,
                           loads ? AccessKind::kStore : AccessKind::kLoad,
                           loads ? "destination" : "source");
  };
  Side side{require(bytes()), {}};
  const std::uint64_t first = side.memory.offset;
  if (map_.swizzle == 0) {
    side.extents.push_back(payload.extent(first, bytes(), issuer_.lane, 0));
    return side;
  }
  // Each row takes a whole span, however narrow it is, and the swizzle goes by the address.
  const std::uint32_t span = map_.swizzle_span(), row_bytes = map_.row_bytes();
  std::uint64_t end = first;
  side.extents.reserve(bytes() / kChunk);
  for (std::uint32_t place = 0, size = bytes(); place < size; place += kChunk) {
    std::uint64_t offset = first + std::uint64_t{place / row_bytes} * span + place % row_bytes;
    offset ^= offset / kBoxAlignment * kChunk % span;
    end = std::max(end, offset + kChunk);
    side.extents.push_back(payload.extent(offset, kChunk, issuer_.lane, place));
  }
  require(end - first);
  return side;
}

void TensorBox::load(Payload& payload, BarrierAddress barrier) const {
  const std::span<std::byte> bytes = payload.bytes();
  if (map_.fills_nan != 0) {
    // 0x7ff7 over and over is a NaN of every width.
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      bytes[at] = at % 2 == 0 ? std::byte{0xf7} : std::byte{0x7f};
    }
  }
  const Side inside = in_global(payload);
  payload.read(inside, AsyncQueue::kMbarrier, barrier);
  if (map_.type < TensorType::kTf32) return;
  for (const Extent& extent : inside.extents) {
    round_to_tf32(bytes.subspan(extent.stored - bytes.data(), extent.bytes));
  }
}

}  // namespace warpbook::sim::engine
