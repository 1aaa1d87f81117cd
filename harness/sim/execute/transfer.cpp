#include "sim/execute/transfer.h"

namespace warpbook::sim::engine {
namespace {

std::uint64_t extended(std::uint64_t value, const MemoryForm& form) {
  const int spare = 64 - 8 * form.element_bytes;
  return form.element == ElementKind::kSigned ? static_cast<std::int64_t>(value << spare) >> spare
                                              : value;
}

template <typename Element, typename Lane>
void pack_element(const Lane* from, LaneMask lanes, std::byte* to, std::size_t stride) {
  each_lane(lanes, [&](int lane) {
    const auto value = static_cast<Element>(from[lane]);
    std::memcpy(to + lane * stride, &value, sizeof value);
  });
}

template <typename Element, typename Lane>
void unpack_element(Lane* to, LaneMask lanes, const std::byte* from, std::size_t stride) {
  const auto one = [&](int lane) {
    Element value;
    std::memcpy(&value, from + lane * stride, sizeof value);
    to[lane] = static_cast<Lane>(value);  // NOLINT(bugprone-signed-char-misuse): as ld.s8 does.
  };
  if (lanes != kAllLanes) return each_lane(lanes, one);
  for (int lane = 0; lane < kWarpSize; ++lane) one(lane);
}

template <typename Visit>
void with_element_type(const MemoryForm& form, Visit visit) {
  switch (form.element == ElementKind::kSigned ? -form.element_bytes : form.element_bytes) {
    case 1:
      return visit(std::uint8_t{});
    case -1:
      return visit(std::int8_t{});
    case 2:
      return visit(std::uint16_t{});
    case -2:
      return visit(std::int16_t{});
    case 4:
      return visit(std::uint32_t{});
    case -4:
      return visit(std::int32_t{});
    default:
      return visit(std::uint64_t{});
  }
}

}  // namespace

void pack(const Warp& warp, const Op& op, LaneMask lanes, std::byte* packed) {
  with_element_type(op.memory, [&]<typename Element>(Element) {
    const std::size_t stride = op.memory.elements * sizeof(Element);
    for (int i = 0; i < op.memory.elements; ++i) {
      using Unsigned = std::make_unsigned_t<Element>;
      using Lane = std::conditional_t<sizeof(Element) == 8, std::uint64_t, std::uint32_t>;
      pack_element<Unsigned>(warp.lanes<Lane>(op.source(1 + i)), lanes,
                             packed + i * sizeof(Element), stride);
    }
  });
}

void unpack(const Warp& warp, const Op& op, LaneMask lanes, const std::byte* packed) {
  with_element_type(op.memory, [&]<typename Element>(Element) {
    const std::size_t stride = op.memory.elements * sizeof(Element);
    for (const Register& reg : op.results()) {
      if (reg.storage == Storage::kWide) {
        unpack_element<Element>(warp.lanes<std::uint64_t>(reg), lanes, packed, stride);
      } else {
        unpack_element<Element>(warp.lanes<std::uint32_t>(reg), lanes, packed, stride);
      }
      packed += sizeof(Element);
    }
  });
}

std::uint64_t undefined_bits(const std::uint8_t* first, int size) {
  std::uint64_t defined = UINT64_MAX;
  std::memcpy(&defined, first, size);
  return ~defined;
}

Taint taint_in_memory(const Warp& warp, int lane, std::uint32_t pc, MemorySpace space,
                      const Allocation* allocation, std::uint64_t offset, std::uint64_t undefined) {
  const MemoryTaints& taints = warp.block->taints;
  if (allocation == nullptr && !taints.empty()) {
    const std::uint64_t byte = offset + std::countr_zero(undefined) / 8;
    const auto found = taints.find(taint_key(space, warp.thread(lane), byte));
    if (found != taints.end()) return found->second;
  }
  return {Taint::Cause::kMemory,
          false,
          space,
          static_cast<std::uint16_t>(warp.thread(lane)),
          pc,
          offset,
          allocation};
}

void shadow_load(Warp& warp, const Op& op, const Part& part) {
  const int size = op.memory.element_bytes;
  each_lane(part.lanes, [&](int lane) {
    std::uint64_t skip = 0;
    for (const Register& reg : op.results()) {
      if (const std::uint64_t bits = undefined_bits(part.defined + part.index(lane) + skip, size)) {
        warp.shadow.set(reg, lane, extended(bits, op.memory),
                        taint_in_memory(warp, lane, op.pc, part.space, part.allocation,
                                        part.offset[lane] + skip, bits));
      }
      skip += size;
    }
  });
}

void shadow_store(Warp& warp, const Op& op, const Part& part) {
  const int size = op.memory.element_bytes;
  for (int i = 0; i < op.memory.elements; ++i) {
    const Register& reg = op.source(1 + i);
    const std::uint64_t skip = static_cast<std::uint64_t>(i) * size;
    each_lane(part.lanes & warp.shadow.lanes(reg), [&](int lane) {
      const std::uint64_t bits = warp.shadow.bits(reg, lane);
      if (bits == 0) return;
      const Taint& taint = warp.shadow.taint(reg, lane);
      if (part.space == MemorySpace::kGlobal && taint.computed) {
        return report_use(warp, lane, op.pc, taint, "store");
      }
      if (part.defined == nullptr) return;
      const std::uint64_t defined = ~bits;
      std::memcpy(part.defined + part.index(lane) + skip, &defined, size);
      for (int byte = 0; byte < size && part.space != MemorySpace::kGlobal; ++byte) {
        const std::uint64_t offset = part.offset[lane] + skip + byte;
        warp.block->taints[taint_key(part.space, warp.thread(lane), offset)] = taint;
      }
    });
  }
}

}  // namespace warpbook::sim::engine
