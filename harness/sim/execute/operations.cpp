#include "sim/execute/operations.h"

#include "sim/asynchronous/cluster.h"

namespace warpbook::sim::engine {
namespace {

// Virtual clocks count a warp's own instructions, so that they are the same under every schedule.
constexpr std::uint64_t kTicksPerInstruction = 4;

template <typename To, typename From, typename Convert>
void map_lanes(std::byte* registers, const alu::Operands& operands, LaneMask active,
               Convert convert) {
  auto* to = reinterpret_cast<To*>(registers + operands.at[0]);
  const auto* from = reinterpret_cast<const From*>(registers + operands.at[1]);
  if (active != kAllLanes) {
    return each_lane(active, [&](int lane) { to[lane] = convert(from[lane]); });
  }
  Lanes<To> result;
  for (int lane = 0; lane < kWarpSize; ++lane) result[lane] = convert(from[lane]);
  for (int lane = 0; lane < kWarpSize; ++lane) to[lane] = result[lane];
}

template <typename To, typename From>
void convert_lanes(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  map_lanes<To, From>(registers, operands, active, [](From from) { return static_cast<To>(from); });
}

bool is_in_space(const LaunchContext& context, std::uint64_t address, const MemoryForm& form) {
  const StateSpace space = form.space;
  const Window window = window_of(address);
  if (space == StateSpace::kShared) {
    return window == Window::kShared &&
           (form.spans_cluster || !as_remote(context, static_cast<std::uint32_t>(address)));
  }
  if (space == StateSpace::kLocal) return window == Window::kLocal;
  if (space == StateSpace::kParameter) return window == Window::kParameter;
  if (window != Window::kGlobal) return false;
  const Allocation* allocation = context.memory.find(address);
  const bool is_constant = allocation != nullptr && allocation->kind == MemoryKind::kConstant;
  return is_constant == (space == StateSpace::kConstant);
}

}  // namespace

void apply_guard(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const Op& op = op_of(operands);
  const Warp& warp = warp_of(registers);
  const LaneMask passing = warp.passing(op, active);
  warp.state->lanes_guarded_off[op.pc] += std::popcount(active ^ passing);
  if (passing != 0) op.body(registers, operands, passing);
}

void copy_narrow(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  convert_lanes<std::uint32_t, std::uint32_t>(registers, operands, active);
}

void copy_wide(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  convert_lanes<std::uint64_t, std::uint64_t>(registers, operands, active);
}

void truncate(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  convert_lanes<std::uint32_t, std::uint64_t>(registers, operands, active);
}

void extend_signed(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  convert_lanes<std::int64_t, std::int32_t>(registers, operands, active);
}

void extend_unsigned(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  convert_lanes<std::uint64_t, std::uint32_t>(registers, operands, active);
}

void negate_predicate(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  auto& to = *reinterpret_cast<LaneMask*>(registers + operands.at[0]);
  to = (to & ~active) | (~*reinterpret_cast<LaneMask*>(registers + operands.at[1]) & active);
}

void add_displacement(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const std::uint64_t displacement = op_of(operands).displacement;
  map_lanes<std::uint64_t, std::uint64_t>(
      registers, operands, active, [=](std::uint64_t address) { return address + displacement; });
}

void read_clock(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  Warp& warp = warp_of(registers);
  warp.watch.on_clock_read();
  const std::uint64_t now = warp.issued * kTicksPerInstruction + warp.slept++;
  each_lane(active, [&](int lane) { warp.set(op_of(operands).registers[0], lane, now); });
}

void read_active_mask(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const Warp& warp = warp_of(registers);
  each_lane(active, [&](int lane) { warp.set(op_of(operands).registers[0], lane, active); });
}

void sleep(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  Warp& warp = warp_of(registers);
  warp.slept += warp.get(op_of(operands).source(0), first_lane(active));
}

void fence(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const Op& op = op_of(operands);
  const Warp& warp = warp_of(registers);
  for (Observer* observer : warp.context->launch.observers) {
    observer->on_fence(warp.step(op.pc, active), op.memory.scope);
  }
}

void test_space(std::byte* registers, const alu::Operands& operands, LaneMask active) {
  const Op& op = op_of(operands);
  const Warp& warp = warp_of(registers);
  each_lane(active, [&](int lane) {
    const bool is_in = is_in_space(*warp.context, warp.get(op.source(0), lane), op.memory);
    warp.set(op.registers[0], lane, is_in ? 1 : 0);
  });
}

}  // namespace warpbook::sim::engine
