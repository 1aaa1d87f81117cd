// The `tex` instruction. The ALU's texture unit does the addressing and the filtering.
#include <algorithm>

#include "sim/execute/operations.h"
#include "sim/execute/transfer.h"

namespace warpbook::sim::engine {
namespace {

void refuse(Warp& warp, const Op& op, LaneMask lanes, const Allocation* freed) {
  LaunchState& state = *warp.state;
  if (freed == nullptr) state.fail(kIllegalAddress);
  Finding* finding = state.reporter.add(
      freed != nullptr ? FindingType::kUseAfterFreeRead : FindingType::kInvalidPointerTexture,
      op.pc, kNone, std::popcount(lanes));
  if (finding != nullptr) {
    finding->sites.push_back(state.reporter.site("read", warp, first_lane(lanes), op.pc));
    finding->facts.set(fact::kSpace, name_of(MemorySpace::kTexture));
    if (freed != nullptr) describe(*freed, *finding);
  }
  for (const Register& reg : op.results()) {
    each_lane(lanes, [&](int lane) { warp.set(reg, lane, 0); });
  }
}

alu::Sample sample_lane(const Warp& warp, const Op& op, const alu::Texture& texture, int lane) {
  const int dimensions = static_cast<int>(op.sources().size()) - 1;
  std::array<std::int32_t, 3> words{};
  for (int axis = 0; axis < dimensions; ++axis) {
    words[axis] = warp.lanes<std::int32_t>(op.source(1 + axis))[lane];
  }
  if (op.operands.mode != 0) return alu::fetch(texture, dimensions, words);
  return alu::sample(texture, dimensions, std::bit_cast<std::array<float, 3>>(words));
}

void shadow_texel(Warp& warp, const Op& op, const alu::Texture& texture, int lane,
                  std::uint64_t offset) {
  for (int channel = 0; channel < texture.channels; ++channel) {
    const int size = texture.bytes_per_channel;
    if (const std::uint64_t bits = undefined_bits(texture.allocation->defined + offset, size)) {
      warp.shadow.set(op.registers[channel], lane, UINT64_MAX,
                      taint_in_memory(warp, lane, op.pc, MemorySpace::kTexture, texture.allocation,
                                      offset, bits));
    }
    offset += size;
  }
}

void read_lanes(Warp& warp, const Op& op, const alu::Texture& texture, LaneMask lanes,
                bool continuation) {
  constexpr std::size_t kMaxTexels = std::tuple_size_v<decltype(alu::Sample::texel_offsets)>;
  const Allocation& allocation = *texture.allocation;
  const bool is_tracked = warp.context->tracks_definedness && allocation.defined != nullptr;
  std::array<Lanes<std::uint64_t>, kMaxTexels> offsets{};
  std::array<LaneMask, kMaxTexels> readers{};
  each_lane(lanes, [&](int lane) {
    const alu::Sample sample = sample_lane(warp, op, texture, lane);
    for (int i = 0; i < op.destinations; ++i) warp.set(op.registers[i], lane, sample.channels[i]);
    for (int texel = 0; texel < sample.texel_count; ++texel) {
      offsets[texel][lane] = sample.texel_offsets[texel];
      readers[texel] |= lane_bit(lane);
      if (is_tracked) shadow_texel(warp, op, texture, lane, sample.texel_offsets[texel]);
    }
  });
  StallMeter& stall = warp.state->stall;
  if (stall.is_running()) stall.on_access(op.pc, allocation.base + offsets[0][first_lane(lanes)]);
  for (std::size_t texel = 0; texel < kMaxTexels && readers[texel] != 0; ++texel) {
    const WarpAccess access{MemorySpace::kTexture,
                            AccessKind::kLoad,
                            Ordering::kPlain,
                            Scope::kDevice,
                            texture.channels * texture.bytes_per_channel,
                            &allocation,
                            &offsets[texel],
                            allocation.bytes,
                            nullptr,
                            0,
                            false,
                            continuation || texel > 0};
    for (Observer* observer : warp.context->launch.observers) {
      observer->on_access(warp.step(op.pc, readers[texel]), access);
    }
  }
}

}  // namespace

void read_texture(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const Op& op = op_of(operands);
  Warp& warp = warp_of(registers);
  const Launch& launch = warp.context->launch;
  for (const Register& reg : op.sources()) require_defined(warp, reg, active, op.pc, "address");
  for (const Register& reg : op.results()) warp.shadow.clear(reg, active);

  const auto* handles = warp.lanes<std::uint64_t>(op.source(0));
  for (LaneMask left = active; left != 0;) {
    const std::uint64_t handle = handles[first_lane(left)];
    LaneMask lanes = 0;
    each_lane(left, [&](int lane) { lanes |= LaneMask{handles[lane] == handle} << lane; });
    const alu::Texture* texture = launch.find_texture ? launch.find_texture(handle) : nullptr;
    if (texture == nullptr || texture->allocation->freed) {
      refuse(warp, op, lanes, texture != nullptr ? texture->allocation : nullptr);
    } else {
      read_lanes(warp, op, *texture, lanes, left != active);
    }
    left &= ~lanes;
  }
}

}  // namespace warpbook::sim::engine
