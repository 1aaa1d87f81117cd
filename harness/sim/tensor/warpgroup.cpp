#include "sim/tensor/warpgroup.h"

#include <algorithm>

#include "sim/execute/waits.h"
#include "sim/tensor/in_flight.h"
#include "sim/tensor/shared_operand.h"

namespace warpbook::sim::engine {
namespace {

int first_of_warpgroup(const Warp& warp) { return warp.index - warp.index % kWarpsPerWarpgroup; }

[[noreturn]] void report_missing_warp(Warp& warp, const Op& op, int missing, const char* reason) {
  Finding& finding = *report_matrix(warp, op, FindingType::kWarpMaskWholeWarpgroup);
  finding.facts.set(fact::kIndex, missing);
  finding.facts.set(fact::kReason, reason);
  if (op.pc != warp.matrices->last_product_pc) {
    finding.sites.push_back(
        warp.state->reporter.site("product", warp, 0, warp.matrices->last_product_pc));
  }
  warp.state->halt(kIllegalInstruction);
}

void negate(std::span<tensor::Cell> cells, tensor::Element element) {
  for (tensor::Cell& cell : cells) cell ^= tensor::Cell{1} << (8 * tensor::size_of(element) - 1);
}

void compute_rows(Warp& warp, const Op& op) {
  const auto& plan = op.plan_as<WarpgroupProduct>();
  const tensor::Product& product = plan.matrices.product;
  if (skip_product(warp, op, product.shape)) return;
  const auto [m, n, k] = product.shape;
  const std::span<const Register> a_sources =
      op.sources().subspan(2, op.sources().size() - 2 - op.destinations);
  MatrixOperands operands;
  auto& [a, b, sums] = operands;

  if (plan.matrices.a.cells.empty()) {
    const int first_row = warp.index % kWarpsPerWarpgroup * m;
    read_shared_operand(warp, op, {tensor::Role::kA, product.a, plan.a.is_transposed, first_row, m},
                        common_value(warp, op, a_sources[0], "descriptor"), a.cells.data(),
                        a.undefined);
  } else {
    check_not_in_flight(warp, op, a_sources);
    read_fragment(warp, plan.matrices.a, a_sources, a.cells.data(), a.undefined);
  }
  read_shared_operand(warp, op, {tensor::Role::kB, product.b, plan.b.is_transposed, 0, n},
                      common_value(warp, op, op.source(1), "descriptor"), b.cells.data(),
                      b.undefined);
  if (plan.a.is_negated) negate(std::span(a.cells).first(m * k), product.a);
  if (plan.b.is_negated) negate(std::span(b.cells).first(k * n), product.b);

  if (common_value(warp, op, op.source(0), "scale") != 0) {
    read_fragment(warp, plan.matrices.c, op.results(), sums.cells.data(), sums.undefined);
  } else {
    std::fill_n(sums.cells.begin(), m * n, 0);
  }
  finish_product(warp, op, plan.matrices, operands);
}

// How many of the warp's products are done once the wait at `op` is over.
std::uint64_t products_awaited(const MatrixState& state, const Op& op) {
  const std::size_t pending = op.operands.mode;
  return state.groups.size() > pending ? state.groups[state.groups.size() - 1 - pending]
                                       : state.products_done;
}

bool waits_for_whole_block(const Warp& warp) {
  return std::ranges::all_of(warp.paths, [&](const Path& path) {
    return path.state == Path::State::kAtBarrier &&
           warp.block->barriers[path.barrier].expected == 0;
  });
}

// A product is done for all four warps or for none. Kernels count on that when they let one thread
// give a stage back to its producer.
bool are_products_done(Warp& warp, const Op& op, LaneMask lanes) {
  if (!is_warp_complete(warp, op, lanes)) return false;
  const std::uint64_t awaited = products_awaited(matrix_state(warp), op);
  if (awaited == 0) return true;
  for (Warp& other :
       std::span(warp.block->warps).subspan(first_of_warpgroup(warp), kWarpsPerWarpgroup)) {
    if (matrix_state(other).products_issued >= awaited) continue;
    if (other.live == 0) report_missing_warp(warp, op, other.index, "exited");
    if (waits_for_whole_block(other)) report_missing_warp(warp, op, other.index, "elsewhere");
    return false;
  }
  return true;
}

void retire_products(Warp& warp, const Op& op, LaneMask lanes) {
  if (!executes_for_warp(warp, op, lanes)) return;
  MatrixState& state = *warp.matrices;
  state.products_done = products_awaited(state, op);
  while (state.groups.size() > op.operands.mode) state.groups.pop_front();
  warp.shadow.hold(state.products_issued > state.products_done);
  notify(warp, op.pc, kAllLanes,
         AsyncEvent{AsyncEvent::Kind::kWaitGroups, AsyncQueue::kMatrix, op.operands.mode});
}

}  // namespace

void issue_product(Warp& warp, const Op& op) {
  MatrixState& state = matrix_state(warp);
  state.last_product_pc = op.pc;
  const int warps = static_cast<int>(warp.block->warps.size());
  if (first_of_warpgroup(warp) + kWarpsPerWarpgroup > warps) {
    report_missing_warp(warp, op, warps, "block-size");
  }
  if (!state.has_fenced) report_matrix(warp, op, FindingType::kRaceNoWgmmaFence);
  state.has_fenced = true;
  compute_rows(warp, op);
  ++state.products_issued;
  mark_in_flight(warp, op);
}

void fence_products(Warp& warp, const Op& /*op*/) { matrix_state(warp).has_fenced = true; }

void commit_products(Warp& warp, const Op& op) {
  MatrixState& state = matrix_state(warp);
  state.groups.push_back(state.products_issued);
  notify(warp, op.pc, kAllLanes, AsyncEvent{AsyncEvent::Kind::kCommit, AsyncQueue::kMatrix});
}

const WaitForm kWaitForProducts{are_products_done, retire_products};

}  // namespace warpbook::sim::engine
