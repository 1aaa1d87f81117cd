#include "sim/tensor/operands.h"

#include <algorithm>

#include "sim/tensor/in_flight.h"

namespace warpbook::sim::engine {
namespace {

// Calls `visit(element, cell)` with the bytes of each of the fragment's elements but the copies.
template <typename Word, typename Visit>
void each_word(const Warp& warp, const tensor::Fragment& fragment,
               std::span<const Register> registers, Visit visit) {
  constexpr std::size_t kRegisterBytes = kWarpSize * std::max<std::size_t>(4, sizeof(Word));
  const std::uint16_t* cell = fragment.cells.data();
  const std::uint16_t* end = cell + fragment.rows * fragment.columns;
  for (auto reg = registers.begin(); cell != end; ++reg) {
    std::byte* first = warp.registers + reg->at;
    for (std::size_t at = 0; at < kRegisterBytes; at += sizeof(Word)) visit(first + at, *cell++);
  }
}

template <typename Visit>
void with_word_of(tensor::Element element, Visit visit) {
  switch (tensor::size_of(element)) {
    case 1:
      return visit(std::uint8_t{});
    case 2:
      return visit(std::uint16_t{});
    case 4:
      return visit(std::uint32_t{});
    default:
      return visit(std::uint64_t{});
  }
}

std::uint64_t bits_of_element(const tensor::Fragment& fragment, const tensor::ElementPlace& place) {
  return UINT64_MAX >> (64 - 8 * tensor::size_of(fragment.element)) << place.first_bit;
}

// An undefined element of A taints its row of D, and one of B its column. So a tile may be padded
// with rows that nobody wrote, as long as their results are dropped.
void taint_results(Warp& warp, const Op& op, const MatrixProduct& plan,
                   const MatrixOperands& operands) {
  const auto [m, n, k] = plan.product.shape;
  std::vector<const Taint*> rows(m);
  std::vector<const Taint*> columns(n);
  std::vector<const Taint*> cells(m * n);
  for (const auto& [cell, taint] : operands.a.undefined) rows[cell / k] = &taint;
  for (const auto& [cell, taint] : operands.b.undefined) columns[cell % n] = &taint;
  for (const auto& [cell, taint] : operands.sums.undefined) cells[cell] = &taint;
  for (int index = 0; index < m * n; ++index) {
    const int cell = plan.d.cells[index];
    const Taint* cause = cells[cell];
    if (cause == nullptr) cause = rows[cell / n];
    if (cause == nullptr) cause = columns[cell % n];
    if (cause == nullptr) continue;
    Taint taint = *cause;
    taint.computed = true;
    if (taint.pc == kNone) taint.pc = op.pc;
    const tensor::ElementPlace place = tensor::place_of(index, tensor::size_of(plan.d.element));
    const Register& reg = op.results()[place.reg];
    warp.shadow.set(reg, place.lane,
                    warp.shadow.bits(reg, place.lane) | bits_of_element(plan.d, place), taint);
  }
}

}  // namespace

void read_fragment(const Warp& warp, const tensor::Fragment& fragment,
                   std::span<const Register> registers, tensor::Cell* cells,
                   std::vector<UndefinedCell>& undefined) {
  with_word_of(fragment.element, [&]<typename Word>(Word) {
    each_word<Word>(warp, fragment, registers, [cells](const std::byte* element, int cell) {
      Word word;
      std::memcpy(&word, element, sizeof word);
      cells[cell] = word;
    });
  });
  const auto is_tainted = [&](const Register& reg) { return warp.shadow.lanes(reg) != 0; };
  if (!warp.shadow.any() || std::ranges::none_of(registers, is_tainted)) return;
  for (int index = 0; index < fragment.rows * fragment.columns; ++index) {
    const tensor::ElementPlace place = tensor::place_of(index, tensor::size_of(fragment.element));
    const Register& reg = registers[place.reg];
    if ((warp.shadow.bits(reg, place.lane) & bits_of_element(fragment, place)) != 0) {
      undefined.push_back({fragment.cells[index], warp.shadow.taint(reg, place.lane)});
    }
  }
}

bool skip_product(Warp& warp, const Op& op, const tensor::Shape& shape) {
  constexpr std::uint64_t kMultiplyAddsPerInstruction = 32;
  const Launch& launch = warp.context->launch;
  LaunchState& state = *warp.state;
  state.multiply_adds += std::uint64_t{1} * shape.m * shape.n * shape.k;
  if (launch.sample_above == 0 ||
      state.multiply_adds / kMultiplyAddsPerInstruction <= launch.sample_above) {
    return false;
  }
  state.result.sampled = true;
  if (warp.context->tracks_definedness) {
    for (const Register& reg : op.results()) warp.shadow.clear(reg, kAllLanes);
  }
  return true;
}

void finish_product(Warp& warp, const Op& op, const MatrixProduct& plan, MatrixOperands& operands) {
  tensor::Cell* sums = operands.sums.cells.data();
  tensor::multiply_add(plan.product, operands.a.cells.data(), operands.b.cells.data(), sums);
  with_word_of(plan.d.element, [&]<typename Word>(Word) {
    each_word<Word>(warp, plan.d, op.results(), [sums](std::byte* element, int cell) {
      const auto word = static_cast<Word>(sums[cell]);
      std::memcpy(element, &word, sizeof word);
    });
  });
  if (warp.shadow.any()) {
    for (const Register& reg : op.results()) warp.shadow.clear(reg, kAllLanes);
  }
  if (!operands.a.undefined.empty() || !operands.b.undefined.empty() ||
      !operands.sums.undefined.empty()) {
    taint_results(warp, op, plan, operands);
  }
}

void multiply_fragments(Warp& warp, const Op& op) {
  const auto& plan = op.plan_as<MatrixProduct>();
  check_not_in_flight(warp, op, op.sources());
  if (skip_product(warp, op, plan.product.shape)) return;
  MatrixOperands operands;
  std::span<const Register> left = op.sources();
  const auto read = [&](const tensor::Fragment& fragment, auto& operand) {
    read_fragment(warp, fragment, left.first(fragment.registers()), operand.cells.data(),
                  operand.undefined);
    left = left.subspan(fragment.registers());
  };
  read(plan.a, operands.a);
  read(plan.b, operands.b);
  read(plan.c, operands.sums);
  finish_product(warp, op, plan, operands);
}

}  // namespace warpbook::sim::engine
