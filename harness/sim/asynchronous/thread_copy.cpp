#include "sim/asynchronous/thread_copy.h"

#include <algorithm>

#include "sim/asynchronous/payload.h"
#include "sim/execute/waits.h"

namespace warpbook::sim::engine {
namespace {

// Adds a lane's bytes to the side that has their memory. Most lanes reach the one that the last
// did.
void add_lane(std::vector<Side>& sides, const Issuer& issuer, const Payload& payload, bool writes,
              std::uint32_t bytes, std::uint32_t size) {
  const std::uint64_t address = issuer.operand(writes ? 0 : 1);
  const char* const what = writes ? "destination" : "source";
  const auto holds_it = [&](const Side& side) {
    const MemoryRegion& region = side.memory.region;
    return address - region.address < region.size &&
           address + bytes <= region.address + region.size;
  };
  auto side = std::ranges::find_if(sides, holds_it);
  if (side == sides.end()) {
    const std::optional<Location> location =
        issuer.locate(address, bytes, writes ? Within::kBlock : Within::kGlobal,
                      writes ? AccessKind::kStore : AccessKind::kLoad, what);
    if (!location) return;
    side = sides.insert(sides.end(), {*location, {}});
    side->extents.reserve(kWarpSize);
  }
  if (!issuer.is_aligned(address, size, what)) return;
  const MemoryRegion& region = side->memory.region;
  side->extents.push_back(payload.extent(region.offset + (address - region.address), bytes,
                                         issuer.lane, std::size_t{size} * issuer.lane));
}

// To the caches, and so to the counters, it is a load like any other.
void announce_load(const Warp& warp, const Op& op, const Side& side, std::uint32_t size,
                   bool continuation) {
  Lanes<std::uint64_t> offsets{};
  LaneMask lanes = 0;
  bool contiguous = side.extents.size() == kWarpSize;
  for (const Extent& extent : side.extents) {
    if (extent.bytes == size) lanes |= lane_bit(extent.lane);
    offsets[extent.lane] = extent.offset;
    contiguous = contiguous && extent.offset == offsets[0] + std::uint64_t{size} * extent.lane;
  }
  if (lanes == 0) return;
  const MemoryRegion& region = side.memory.region;
  const WarpAccess access{MemorySpace::kGlobal,
                          AccessKind::kLoad,
                          Ordering::kPlain,
                          Scope::kDevice,
                          static_cast<int>(size),
                          region.allocation,
                          &offsets,
                          region.bytes,
                          /*stored=*/nullptr,
                          /*wrote=*/0,
                          contiguous && lanes == kAllLanes,
                          continuation};
  for (Observer* observer : warp.context->launch.observers) {
    observer->on_access(warp.step(op.pc, lanes), access);
  }
}

}  // namespace

void copy_per_thread(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const Op& op = op_of(operands);
  Warp& warp = warp_of(registers);
  const std::uint32_t size = op.memory.element_bytes * op.memory.elements;
  const bool has_predicate = op.source(2).storage == Storage::kPredicate;
  Payload payload(warp, op, std::size_t{size} * kWarpSize);
  std::vector<Side> sources, destinations;
  each_lane(active, [&](int lane) {
    const Issuer issuer(warp, op, lane);
    std::uint64_t bytes = issuer.operand(2);
    if (has_predicate) bytes = bytes != 0 ? 0 : size;
    if (warp.shadow.any()) {
      require_defined(warp, op.source(0), lane_bit(lane), op.pc, "address");
      require_defined(warp, op.source(2), lane_bit(lane), op.pc, "address");
      if (bytes != 0) require_defined(warp, op.source(1), lane_bit(lane), op.pc, "address");
    }
    if (bytes > size) {
      issuer.halt(kIllegalInstruction, FindingType::kOutOfBoundsSourceSize,
                  {{fact::kValue, static_cast<std::int32_t>(bytes)}, {fact::kLimit, size}});
    }
    if (bytes != 0) add_lane(sources, issuer, payload, /*writes=*/false, bytes, size);
    add_lane(destinations, issuer, payload, /*writes=*/true, size, size);
  });
  for (const Side& side : sources) {
    announce_load(warp, op, side, size, &side != sources.data());
    payload.read(side, AsyncQueue::kCopy);
  }
  for (const Side& side : destinations) payload.write(side, AsyncQueue::kCopy);
}

void announce_event(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  notify(warp_of(registers), op_of(operands).pc, active,
         AsyncEvent{static_cast<AsyncEvent::Kind>(operands.mode & 0xff),
                    static_cast<AsyncQueue>(operands.mode >> 8 & 0xff), operands.mode >> 16});
}

}  // namespace warpbook::sim::engine
