// Calls and returns. Every function has registers of its own, so only recursion has to save any;
// arguments and results travel through each thread's frames in local memory.
#include <algorithm>

#include "sim/execute/state.h"

namespace warpbook::sim::engine {
namespace {

void grow_local_memory(Warp& warp, std::uint32_t needed) {
  const std::size_t old_stride = warp.local_stride;
  const std::size_t stride = std::max<std::size_t>(needed, 2 * old_stride);
  const std::size_t lanes = std::popcount(warp.present);
  ShadowedBytes grown;
  grown.bytes.resize(stride * lanes);
  if (warp.context->tracks_definedness) grown.defined.resize(stride * lanes);
  for (std::size_t lane = 0; lane < lanes && old_stride > 0; ++lane) {
    std::memcpy(&grown.bytes[lane * stride], &warp.local.bytes[lane * old_stride], old_stride);
    if (grown.defined.empty()) continue;
    std::memcpy(&grown.defined[lane * stride], &warp.local.defined[lane * old_stride], old_stride);
  }
  warp.local = std::move(grown);
  warp.local_stride = stride;
}

void push_frame(Warp& warp, int lane, const Frame& frame) {
  const std::uint32_t size = frame.function->frame_bytes();
  if (frame.base + size > warp.local_stride) grow_local_memory(warp, frame.base + size);
  std::vector<Frame>& frames = warp.stacks[lane].frames;
  warp.set(kFramePointer, lane, frame_address(frames.size()));
  frames.push_back(frame);
  if (size == 0) return;
  const std::size_t first = std::size_t{warp.local_stride} * lane + frame.base;
  std::memset(&warp.local.bytes[first], kGarbage, size);
  if (!warp.local.defined.empty()) std::memset(&warp.local.defined[first], 0, size);
  MemoryTaints& taints = warp.block->taints;
  for (std::uint32_t byte = 0; byte < size && !taints.empty(); ++byte) {
    taints.erase(taint_key(MemorySpace::kLocal, warp.thread(lane), frame.base + byte));
  }
}

std::uint32_t offset_in(const Frame& frame, const Slice& slice) {
  return frame.base + frame.function->parameters_at() + slice.offset;
}

void copy_parameters(Warp& warp, int lane, const Frame& source, const std::vector<Slice>& from,
                     const Frame& target, const std::vector<Slice>& to) {
  const std::size_t start = std::size_t{warp.local_stride} * lane;
  MemoryTaints& taints = warp.block->taints;
  for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
    const std::uint32_t size = std::min(from[i].size, to[i].size);
    const std::uint32_t old_offset = offset_in(source, from[i]);
    const std::uint32_t new_offset = offset_in(target, to[i]);
    std::byte* bytes = warp.local.bytes.data() + start;
    std::copy_n(bytes + old_offset, size, bytes + new_offset);
    if (warp.local.defined.empty()) continue;
    std::uint8_t* defined = warp.local.defined.data() + start;
    std::copy_n(defined + old_offset, size, defined + new_offset);
    for (std::uint32_t byte = 0; byte < size && !taints.empty(); ++byte) {
      if (defined[new_offset + byte] == 0xff) continue;
      const std::uint64_t key = taint_key(MemorySpace::kLocal, warp.thread(lane), byte);
      taints.erase(key + new_offset);
      if (taints.contains(key + old_offset)) {
        taints.emplace(key + new_offset, taints.at(key + old_offset));
      }
    }
  }
}

void save_registers(Warp& warp, int lane, const DecodedFunction& function) {
  Stack& stack = warp.stacks[lane];
  for (const Register& reg : function.lasting) {
    if (const std::uint64_t bits = warp.shadow.any() ? warp.shadow.bits(reg, lane) : 0) {
      stack.saved_undefined.push_back({stack.saved.size(), bits, warp.shadow.taint(reg, lane)});
    }
    stack.saved.push_back(warp.get(reg, lane));
  }
}

void restore_registers(Warp& warp, int lane, const DecodedFunction& function) {
  Stack& stack = warp.stacks[lane];
  for (auto reg = function.lasting.rbegin(); reg != function.lasting.rend(); ++reg) {
    warp.set(*reg, lane, stack.saved.back());
    stack.saved.pop_back();
    if (warp.shadow.any()) warp.shadow.clear(*reg, lane_bit(lane));
    if (!stack.saved_undefined.empty() &&
        stack.saved_undefined.back().index == stack.saved.size()) {
      const Stack::UndefinedValue& value = stack.saved_undefined.back();
      warp.shadow.set(*reg, lane, value.bits, value.taint);
      stack.saved_undefined.pop_back();
    }
  }
}

void unset_registers(Warp& warp, const DecodedFunction& function, LaneMask lanes) {
  for (const Register& reg : function.maybe_unset) {
    each_lane(lanes, [&](int lane) {
      warp.set(reg, lane, UINT64_MAX / 0xff * kGarbage);
      if (!warp.context->tracks_definedness) return;
      Taint taint;
      taint.thread = warp.thread(lane);
      warp.shadow.set(reg, lane, UINT64_MAX, taint);
    });
  }
}

Finding& report_overflow(Warp& warp, int lane, FindingType type, std::uint32_t from) {
  const std::uint32_t pc = warp.context->terminator_of(from).pc;
  Reporter& reporter = warp.state->reporter;
  Finding& finding = *reporter.add(type, pc);
  finding.sites.push_back(reporter.site("call", warp, lane, pc));
  finding.facts.set(fact::kDepth, warp.stacks[lane].frames.size());
  return finding;
}

// CUDA makes room for any chain of calls that it can foresee, so only recursion counts.
std::uint64_t recursion_bytes_of(const Launch& launch, const DecodedFunction& function) {
  if (!function.reentrant || launch.frame_sizes == nullptr) return 0;
  const auto found = launch.frame_sizes->find(function.source->name);
  return found == launch.frame_sizes->end() ? 0 : found->second;
}

void check_room(Warp& warp, int lane, const Frame& frame) {
  const Stack& stack = warp.stacks[lane];
  const std::uint64_t limit = warp.context->launch.stack_bytes;
  if (frame.recursion_bytes > limit &&
      std::ranges::count(stack.frames, frame.function, &Frame::function) != 0) {
    Finding& finding =
        report_overflow(warp, lane, FindingType::kStackOverflowStackSize, frame.call);
    finding.facts.set(fact::kLimitBytes, limit);
    finding.facts.set(fact::kBytes, frame.recursion_bytes - stack.frames.back().recursion_bytes);
    warp.state->halt(kIllegalAddress);
  }
  const std::size_t used =
      frame.base + frame.function->frame_bytes() + stack.saved.size() * sizeof(std::uint32_t);
  if (stack.frames.size() >= kMaxCallDepth || used > kMaxStackBytes) {
    report_overflow(warp, lane, FindingType::kStackOverflowCallDepth, frame.call);
    warp.state->halt(kIllegalAddress);
  }
}

void enter(Warp& warp, Path& path, const CallSite& call, std::uint32_t from, std::uint32_t entry) {
  const Program& program = warp.context->program;
  const DecodedFunction& function = program.functions[program.basic_blocks[entry].function];
  const std::uint64_t recursion_bytes = recursion_bytes_of(warp.context->launch, function);
  each_lane(path.lanes, [&](int lane) {
    const Frame caller = warp.stacks[lane].frames.back();
    const Frame frame{&function, caller.base + caller.function->frame_bytes(), from,
                      caller.recursion_bytes + recursion_bytes};
    check_room(warp, lane, frame);
    if (function.reentrant) save_registers(warp, lane, function);
    push_frame(warp, lane, frame);
    copy_parameters(warp, lane, caller, call.arguments, frame, function.parameters);
  });
  unset_registers(warp, function, path.lanes);
  path.basic_block = entry;
  ++path.depth;
}

std::uint32_t entry_at(Warp& warp, int lane, const Op& op, const CallSite& call) {
  LaunchState& state = *warp.state;
  const std::uint64_t address = warp.get(op.source(0), lane);
  const auto found =
      state.context.program.shared_entries.find(state.context.symbols.function_at(address));
  if (found != state.context.program.shared_entries.end() &&
      found->first->parameters.size() == call.arguments.size()) {
    return found->second;
  }
  Finding* finding = state.reporter.add(FindingType::kInvalidPointerFunction, op.pc);
  finding->sites.push_back(state.reporter.site("call", warp, lane, op.pc));
  finding->facts.set(fact::kAddress, hexadecimal(address));
  state.halt(kInvalidPc);
}

void call_through_pointers(Warp& warp, const CallSite& call, std::uint32_t from) {
  const Op& op = warp.context->terminator_of(from);
  require_defined(warp, op.source(0), warp.paths.back().lanes, op.pc, "address");
  const auto* pointers = warp.lanes<std::uint64_t>(op.source(0));
  for (;;) {
    const LaneMask lanes = warp.paths.back().lanes;
    const int leader = first_lane(lanes);
    const std::uint32_t entry = entry_at(warp, leader, op, call);
    LaneMask same = 0;
    each_lane(lanes,
              [&](int lane) { same |= LaneMask{pointers[lane] == pointers[leader]} << lane; });
    if (same == lanes) return enter(warp, warp.paths.back(), call, from, entry);
    add_reconvergence_point(warp, from + 1, warp.paths.back().depth);
    enter(warp, split_off(warp, same, from), call, from, entry);
  }
}

void leave(Warp& warp, int lane) {
  const Program& program = warp.context->program;
  std::vector<Frame>& frames = warp.stacks[lane].frames;
  const Frame frame = frames.back();
  frames.pop_back();
  const CallSite& call = frames.back().function->calls[program.basic_blocks[frame.call].detail];
  copy_parameters(warp, lane, frame, frame.function->results, frames.back(), call.results);
  if (frame.function->reentrant) restore_registers(warp, lane, *frame.function);
  warp.set(kFramePointer, lane, frame_address(frames.size() - 1));
}

}  // namespace

void start_stacks(Warp& warp) {
  const DecodedFunction& kernel = warp.context->program.functions[0];
  unset_registers(warp, kernel, warp.present);
  if (warp.stacks.empty()) return;
  each_lane(warp.present, [&](int lane) {
    Stack& stack = warp.stacks[lane];
    stack.frames.clear();
    stack.saved.clear();
    stack.saved_undefined.clear();
    push_frame(warp, lane, {&kernel, 0, kNone});
  });
}

std::size_t parameter_index(const Warp& warp, int lane, const Slice& slice) {
  return std::size_t{warp.local_stride} * lane + offset_in(warp.stacks[lane].frames.back(), slice);
}

void call(Warp& warp) {
  const Program& program = warp.context->program;
  Path& path = warp.paths.back();
  const std::uint32_t from = path.basic_block;
  const BasicBlock& basic_block = program.basic_blocks[from];
  const CallSite& call = program.functions[basic_block.function].calls[basic_block.detail];
  if (call.callee == Callee::kDirect)
    return enter(warp, path, call, from, from + basic_block.target);
  if (call.callee == Callee::kIndirect) return call_through_pointers(warp, call, from);
  ++path.basic_block;
  call_library(warp, call, warp.context->terminator_of(from).pc, path.lanes);
}

void return_from_call(Warp& warp) {
  warp.watch.on_return(--warp.paths.back().depth);
  // Lanes that met inside a function may have come from different calls.
  for (;;) {
    const LaneMask lanes = warp.paths.back().lanes;
    const std::uint32_t from = warp.stacks[first_lane(lanes)].frames.back().call;
    LaneMask same = 0;
    each_lane(lanes, [&](int lane) {
      if (warp.stacks[lane].frames.back().call != from) return;
      same |= lane_bit(lane);
      leave(warp, lane);
    });
    if (same == lanes) {
      warp.paths.back().basic_block = from + 1;
      return;
    }
    split_off(warp, same, from + 1);
  }
}

}  // namespace warpbook::sim::engine
