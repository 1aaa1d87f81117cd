#include "sim/tensor/move.h"

#include <algorithm>

#include "sim/execute/operations.h"
#include "sim/tensor/fragment.h"
#include "sim/tensor/in_flight.h"

namespace warpbook::sim::engine {
namespace {

using Registers = std::span<const Register>;

constexpr int kMaxMatrixBytes = 1024;
constexpr int kRowAlignment = 16;

template <typename Word>
void copy_elements(const Warp& warp, const MatrixMove& move, Registers from, Registers to) {
  const std::size_t register_bytes = bytes_of(to.front().storage);
  std::array<Word, kMaxMatrixBytes / sizeof(Word)> staged;
  for (std::size_t i = 0; i < from.size(); ++i) {
    std::memcpy(&staged[i * register_bytes / sizeof(Word)], warp.registers + from[i].at,
                register_bytes);
  }
  const std::uint16_t* origin = move.origins.data();
  for (const Register& reg : to) {
    std::byte* first = warp.registers + reg.at;
    for (std::size_t at = 0; at < register_bytes; at += sizeof(Word)) {
      std::memcpy(first + at, &staged[*origin++], sizeof(Word));
    }
  }
}

void copy_taints(Warp& warp, const MatrixMove& move, Registers from, Registers to) {
  struct Moved {
    tensor::ElementPlace place;
    std::uint64_t bits;
    Taint taint;
  };
  RegisterShadow& shadow = warp.shadow;
  std::vector<Moved> moved;
  const std::uint64_t mask = UINT64_MAX >> (64 - 8 * move.element_bytes);
  const bool is_tainted =
      std::ranges::any_of(from, [&](const Register& reg) { return shadow.lanes(reg) != 0; });
  for (int index = 0; is_tainted && index < std::ssize(move.origins); ++index) {
    const auto [reg, lane, first_bit] = tensor::place_of(move.origins[index], move.element_bytes);
    if (const std::uint64_t bits = shadow.bits(from[reg], lane) >> first_bit & mask) {
      moved.push_back(
          {tensor::place_of(index, move.element_bytes), bits, shadow.taint(from[reg], lane)});
    }
  }
  for (const Register& reg : to) shadow.clear(reg, kAllLanes);
  for (const auto& [place, bits, taint] : moved) {
    const Register& reg = to[place.reg];
    shadow.set(reg, place.lane, shadow.bits(reg, place.lane) | bits << place.first_bit, taint);
  }
}

void rearrange(Warp& warp, const MatrixMove& move, Registers from, Registers to) {
  switch (move.element_bytes) {
    case 1:
      copy_elements<std::uint8_t>(warp, move, from, to);
      break;
    case 2:
      copy_elements<std::uint16_t>(warp, move, from, to);
      break;
    case 4:
      copy_elements<std::uint32_t>(warp, move, from, to);
      break;
    default:
      copy_elements<std::uint64_t>(warp, move, from, to);
  }
  if (warp.shadow.any()) copy_taints(warp, move, from, to);
}

// An ordinary load or store, of `values` at `address`.
void access(Warp& warp, const Op& op, const Register& address, Registers values, LaneMask lanes) {
  const bool loads = op.memory.kind == AccessKind::kLoad;
  std::array<Register, 5> registers;
  std::ranges::copy(values, registers.begin() + (loads ? 0 : 1));
  registers[loads ? values.size() : 0] = address;
  Op plain;
  plain.pc = op.pc;
  plain.registers = std::span(registers).first(values.size() + 1);
  plain.destinations = loads ? static_cast<int>(values.size()) : 0;
  plain.displacement = op.displacement;
  plain.memory = op.memory;
  plain.fills_register = values.size() == 1;
  const int bytes = op.memory.elements * op.memory.element_bytes;
  (loads ? load_of(bytes) : store_of(bytes))(warp.registers, plain.operands, lanes);
}

// The lanes meet at the instruction and leave it together, and no program can know which of them
// touches which element. So it orders their accesses as a __syncwarp on each side would.
void order_lanes(const Warp& warp, const Op& op) {
  for (Observer* observer : warp.context->launch.observers) {
    observer->on_warp_sync(warp.step(op.pc, kAllLanes), kAllLanes, /*orders_memory=*/true);
  }
}

// `address_of(pass)` gives the register with the lanes' addresses.
template <typename AddressOf>
void transfer(Warp& warp, const Op& op, Registers results, Registers stored, AddressOf address_of) {
  const auto& move = op.plan_as<MatrixMove>();
  const bool loads = op.memory.kind == AccessKind::kLoad;
  Registers scratch = results.last(move.passes.size() * op.memory.elements);
  if (!loads) {
    check_not_in_flight(warp, op, stored);
    rearrange(warp, move, stored, scratch);
  }
  order_lanes(warp, op);
  for (std::size_t i = 0; i < move.passes.size(); ++i) {
    access(warp, op, address_of(move.passes[i]),
           scratch.subspan(i * op.memory.elements, op.memory.elements), move.passes[i].lanes);
  }
  order_lanes(warp, op);
  if (loads) rearrange(warp, move, scratch, results.first(results.size() - scratch.size()));
  if (!warp.shadow.any()) return;
  for (const Register& reg : scratch) warp.shadow.clear(reg, kAllLanes);
}

void require_aligned(Warp& warp, const Op& op, std::uint64_t address, std::int64_t stride_bytes) {
  const int alignment = std::min(kRowAlignment, op.plan_as<MatrixMove>().line_bytes);
  if (address % alignment == 0 && stride_bytes % alignment == 0) return;
  Finding& finding = *report_matrix(warp, op, FindingType::kMisalignedMatrix);
  finding.facts.set(fact::kAccessBytes, alignment);
  finding.facts.set(fact::kOffset, address % alignment);
  finding.facts.set(fact::kStride, stride_bytes);
  warp.state->halt(kMisalignedAddress);
}

void require_shared(Warp& warp, const Op& op, LaneMask lanes) {
  if (warp.shadow.any()) require_defined(warp, op.source(0), lanes, op.pc, "address");
  each_lane(lanes, [&](int lane) {
    if (window_of(warp.get(op.source(0), lane) + op.displacement) == Window::kShared) return;
    report_matrix(warp, op, FindingType::kInvalidPointerNotShared, lane);
    warp.state->halt(kIllegalAddress);
  });
}

}  // namespace

void move_wmma_matrix(Warp& warp, const Op& op) {
  const std::uint64_t start = common_value(warp, op, op.source(0), "pointer");
  const auto stride = static_cast<std::int32_t>(common_value(warp, op, op.source(1), "stride"));
  const std::int64_t stride_bytes = std::int64_t{stride} * op.plan_as<MatrixMove>().element_bytes;
  require_aligned(warp, op, start + op.displacement, stride_bytes);
  const Register& addresses = op.results().back();
  warp.shadow.clear(addresses, kAllLanes);
  transfer(warp, op, op.results().first(op.destinations - 1), op.sources().subspan(2),
           [&](const MatrixMove::Pass& pass) {
             for (int lane = 0; lane < kWarpSize; ++lane) {
               warp.set(addresses, lane, start + pass.line[lane] * stride_bytes + pass.byte[lane]);
             }
             return addresses;
           });
}

void move_matrix_rows(Warp& warp, const Op& op) {
  if (op.memory.space == StateSpace::kGeneric) {
    require_shared(warp, op, op.plan_as<MatrixMove>().passes.front().lanes);
  }
  transfer(warp, op, op.results(), op.sources().subspan(1),
           [&](const MatrixMove::Pass&) { return op.source(0); });
}

void rearrange_matrix(Warp& warp, const Op& op) {
  check_not_in_flight(warp, op, op.sources());
  rearrange(warp, op.plan_as<MatrixMove>(), op.sources(), op.results());
}

}  // namespace warpbook::sim::engine
