// Barriers, and the warp collectives: __syncwarp, shuffles, votes, matches and reductions.
#include "sim/decode/builder.h"
#include "sim/execute/operations.h"

namespace warpbook::sim::engine {
namespace {

// For results that an instruction does not have.
constexpr Register kDiscardedValue{kDiscardAt, Storage::kNarrow, 32};
constexpr Register kDiscardedPredicate{kDiscardAt + kSlotBytes, Storage::kPredicate, 1};

// Sources: the barrier's number, how many threads it expects (0 for all), and a predicate.
InstructionInfo decode_barrier(Builder& builder, const ptx::Instruction& instruction) {
  using enum BarrierForm::Action;
  const auto action = choose<BarrierForm::Action>(
      instruction,
      {{"popc", kCount}, {"and", kAnd}, {"or", kOr}, {"arrive", kArrive}, {"sync", kSync}});
  const bool reduces = action != kSync && action != kArrive;
  const std::size_t first = reduces ? 1 : 0;
  const bool has_count = instruction.operands.size() > (reduces ? 3 : 1);
  const Register number = builder.source(operand_at(instruction, first), Storage::kNarrow);
  const Register count = has_count
                             ? builder.source(instruction.operands[first + 1], Storage::kNarrow)
                             : builder.constant(Storage::kNarrow, 0);
  Register result = kDiscardedValue;
  Register predicate = builder.constant(Storage::kPredicate, 0);
  if (reduces) {
    predicate = builder.source(instruction.operands.back(), Storage::kPredicate);
    result = builder.destination(instruction.operands[0],
                                 action == kCount ? Storage::kNarrow : Storage::kPredicate);
  }
  builder.terminate(Terminator::kBarrier, {result}, {number, count, predicate}).operands.mode =
      static_cast<std::uint32_t>(action);
  InstructionInfo info(Unit::kBarrier);
  info.barrier = BarrierForm{action, has_count};
  return info;
}

// Results: a value and a predicate. Sources: the mask of members, then the `inputs` in order.
void emit_collective(Builder& builder, const ptx::Instruction& instruction, Collective kind,
                     std::size_t inputs, Storage storage) {
  if (!instruction.has("sync")) throw ptx::UnknownForm(instruction);
  std::vector results{kDiscardedValue, kDiscardedPredicate};
  const std::span<const ptx::Operand> outputs = items_of(operand_at(instruction, 0));
  if (instruction.has("pred")) {
    results[1] = builder.destination(outputs[0], Storage::kPredicate);
  } else {
    results[0] = builder.destination_of_any_width(outputs[0], Storage::kNarrow);
    if (outputs.size() > 1) results[1] = builder.destination(outputs[1], Storage::kPredicate);
  }
  if (inputs > 1 && results[0].storage != Storage::kNarrow) throw ptx::UnknownForm(instruction);
  std::vector sources{builder.source(operand_at(instruction, inputs + 1), Storage::kNarrow)};
  for (std::size_t i = 1; i <= inputs; ++i) {
    sources.push_back(builder.source(instruction.operands[i], storage));
  }
  builder.terminate(Terminator::kCollective, results, sources).operands.mode =
      static_cast<std::uint32_t>(kind);
}

InstructionInfo decode_warp_sync(Builder& builder, const ptx::Instruction& instruction) {
  const Register members = builder.source(operand_at(instruction, 0), Storage::kNarrow);
  builder.terminate(Terminator::kCollective, {kDiscardedValue, kDiscardedPredicate}, {members})
      .operands.mode = static_cast<std::uint32_t>(Collective::kSync);
  return InstructionInfo(Unit::kScheduler);
}

InstructionInfo decode_shuffle(Builder& builder, const ptx::Instruction& instruction) {
  using enum Collective;
  if (instruction.has("b64")) throw ptx::UnknownForm(instruction);
  const auto kind = choose<Collective>(instruction, {{"up", kShuffleUp},
                                                     {"down", kShuffleDown},
                                                     {"bfly", kShuffleButterfly},
                                                     {"idx", kShuffleIndex}});
  emit_collective(builder, instruction, kind, 3, Storage::kNarrow);
  return InstructionInfo(Unit::kShuffle);
}

InstructionInfo decode_vote(Builder& builder, const ptx::Instruction& instruction) {
  using enum Collective;
  const auto kind = choose<Collective>(
      instruction, {{"all", kAll}, {"any", kAny}, {"uni", kUniform}, {"ballot", kBallot}});
  emit_collective(builder, instruction, kind, 1, Storage::kPredicate);
  return InstructionInfo(Unit::kScheduler);
}

InstructionInfo decode_match(Builder& builder, const ptx::Instruction& instruction) {
  using enum Collective;
  const auto kind = choose<Collective>(instruction, {{"any", kMatchAny}, {"all", kMatchAll}});
  emit_collective(builder, instruction, kind, 1,
                  instruction.has("b64") ? Storage::kWide : Storage::kNarrow);
  return InstructionInfo(Unit::kShuffle);
}

InstructionInfo decode_reduction(Builder& builder, const ptx::Instruction& instruction) {
  using enum Collective;
  if (instruction.has("f32")) throw ptx::UnknownForm(instruction);
  const bool is_signed = instruction.has("s32");
  const auto kind = choose<Collective>(instruction, {{"add", kAdd},
                                                     {"min", is_signed ? kMinSigned : kMinUnsigned},
                                                     {"max", is_signed ? kMaxSigned : kMaxUnsigned},
                                                     {"and", kAnd},
                                                     {"or", kOr},
                                                     {"xor", kXor}});
  emit_collective(builder, instruction, kind, 1, Storage::kNarrow);
  return InstructionInfo(Unit::kShuffle);
}

// elect.sync leader|is leader, members
InstructionInfo decode_election(Builder& builder, const ptx::Instruction& instruction) {
  emit_collective(builder, instruction, Collective::kElect, 0, Storage::kNarrow);
  InstructionInfo info(Unit::kScheduler);
  info.result_varies = true;
  return info;
}

InstructionInfo decode_active_mask(Builder& builder, const ptx::Instruction& instruction) {
  const Register result = builder.destination(operand_at(instruction, 0), Storage::kNarrow);
  builder.emit(read_active_mask, {result}, {}).taint_flow = TaintFlow::kCopy;
  return InstructionInfo(Unit::kScheduler);
}

InstructionInfo decode_sleep(Builder& builder, const ptx::Instruction& instruction) {
  builder.emit(sleep, {}, {builder.source(operand_at(instruction, 0), Storage::kNarrow)});
  return InstructionInfo(Unit::kScheduler);
}

}  // namespace

InstructionFamily synchronisation_instructions() {
  return {
      {"bar", decode_barrier},        {"barrier", decode_barrier},
      {"bar.warp", decode_warp_sync}, {"shfl", decode_shuffle},
      {"vote", decode_vote},          {"match", decode_match},
      {"redux", decode_reduction},    {"activemask", decode_active_mask},
      {"nanosleep", decode_sleep},    {"elect", decode_election},
  };
}

}  // namespace warpbook::sim::engine
