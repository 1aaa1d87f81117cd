#include "sim/tensor/in_flight.h"

#include <algorithm>

#include "sim/tensor/state.h"

namespace warpbook::sim::engine {
namespace {

using Accumulator = MatrixState::Accumulator;

const InstructionInfo& info_of(const Warp& warp, const Op& op) {
  return warp.context->program.instructions[op.pc];
}

// What `reg` holds, if that is in flight and among `values`.
Accumulator* in_flight(const Warp& warp, const Register& reg, const std::vector<ValueId>& values) {
  MatrixState& state = *warp.matrices;
  Accumulator& accumulator = state.accumulators[reg.at / kSlotBytes];
  const bool is_it = accumulator.product > state.products_done &&
                     std::ranges::find(values, accumulator.value) != values.end();
  return is_it ? &accumulator : nullptr;
}

void report_touch(Warp& warp, const Op& op, int lane, const char* role,
                  const Accumulator& touched) {
  Reporter& reporter = warp.state->reporter;
  // Unrolled code touches each register at a pc of its own, which is all one mistake.
  Finding* finding = reporter.add(FindingType::kRaceAccumulator, touched.pc);
  if (finding == nullptr) return;
  finding->sites.push_back(reporter.site("product", warp, lane, touched.pc));
  finding->sites.push_back(reporter.site(role, warp, lane, op.pc));
  const std::deque<std::uint64_t>& groups = warp.matrices->groups;
  const bool is_committed = !groups.empty() && groups.back() >= touched.product;
  finding->facts.set(fact::kReason, is_committed ? "no-wait" : "no-commit");
}

// Unoptimised code keeps its variables in local memory, so a store there is only a copy.
bool stores_variable(const Warp& warp, const Op& op, int lane) {
  return op.memory.kind == AccessKind::kStore && op.memory.space != StateSpace::kShared &&
         window_of(warp.get(op.source(0), lane) + op.displacement) == Window::kLocal;
}

void mark_results(Warp& warp, const Op& op, Accumulator accumulator) {
  const std::vector<ValueId>& values = info_of(warp, op).writes;
  for (std::size_t i = 0; i < op.results().size(); ++i) {
    accumulator.value = i < values.size() ? values[i] : kNoValue;
    warp.matrices->accumulators[op.results()[i].at / kSlotBytes] = accumulator;
  }
}

bool has_products_in_flight(const Warp& warp) {
  return warp.matrices && warp.matrices->products_issued > warp.matrices->products_done;
}

}  // namespace

void mark_in_flight(Warp& warp, const Op& op) {
  MatrixState& state = matrix_state(warp);
  state.accumulators.resize(warp.slots.size());
  mark_results(warp, op, {.product = state.products_issued, .pc = op.pc});
  warp.shadow.hold(true);
}

void follow_accumulators(Warp& warp, const Op& op, LaneMask active) {
  if (active == 0) return;
  const InstructionInfo& info = info_of(warp, op);
  const int lane = first_lane(active);
  Accumulator copy;
  for (const Register& reg : op.sources()) {
    Accumulator* source = in_flight(warp, reg, info.reads);
    if (source == nullptr) continue;
    if (op.taint_flow == TaintFlow::kCopy || stores_variable(warp, op, lane)) {
      source->is_copied = true;
      copy = {.product = source->product, .pc = source->pc};
    } else {
      report_touch(warp, op, lane, "read", *source);
    }
  }
  for (const Register& reg : op.results()) {
    const Accumulator* lost = in_flight(warp, reg, info.writes);
    if (lost != nullptr && !lost->is_copied && copy.product == 0) {
      report_touch(warp, op, lane, "write", *lost);
    }
  }
  mark_results(warp, op, copy);
}

void check_not_in_flight(Warp& warp, const Op& op, std::span<const Register> sources) {
  if (!has_products_in_flight(warp)) return;
  for (const Register& reg : sources) {
    if (const Accumulator* source = in_flight(warp, reg, info_of(warp, op).reads)) {
      report_touch(warp, op, 0, "read", *source);
    }
  }
}

}  // namespace warpbook::sim::engine
