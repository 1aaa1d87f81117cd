// Lowers barriers and the instructions in which the lanes of a warp meet.
#include "sim/decode/decode.h"
#include "sim/execute/operations.h"

namespace warpbook::sim::engine {
namespace {

constexpr Register kNoValue{kDiscardAt, Storage::kNarrow, 32};
constexpr Register kNoPredicate{kDiscardAt + kSlotBytes, Storage::kPredicate, 1};

template <typename T>
T choose(const ptx::Instruction& instruction,
         std::initializer_list<std::pair<std::string_view, T>> choices) {
  for (const auto& [modifier, value] : choices) {
    if (instruction.has(modifier)) return value;
  }
  throw Unsupported("");
}

// Sources: the barrier's number, how many threads it expects (0 for all), and a predicate.
void lower_barrier(Builder& builder, const ptx::Instruction& instruction) {
  if (instruction.has("cluster")) throw Unsupported("");
  const auto form = choose<BarrierForm>(instruction, {{"popc", BarrierForm::kCount},
                                                      {"and", BarrierForm::kAnd},
                                                      {"or", BarrierForm::kOr},
                                                      {"arrive", BarrierForm::kArrive},
                                                      {"sync", BarrierForm::kSync}});
  const bool reduces = form != BarrierForm::kSync && form != BarrierForm::kArrive;
  const std::size_t first = reduces ? 1 : 0;
  const bool has_count = instruction.operands.size() > (reduces ? 3 : 1);
  const Register number = builder.source(operand_at(instruction, first), Storage::kNarrow);
  const Register count = has_count
                             ? builder.source(instruction.operands[first + 1], Storage::kNarrow)
                             : builder.constant(Storage::kNarrow, 0);
  Register result = kNoValue;
  Register predicate = builder.constant(Storage::kPredicate, 0);
  if (reduces) {
    predicate = builder.source(instruction.operands.back(), Storage::kPredicate);
    result = builder.exact_destination(instruction.operands[0], form == BarrierForm::kCount
                                                                    ? Storage::kNarrow
                                                                    : Storage::kPredicate);
  }
  builder.emit(nullptr, {result}, {number, count, predicate}).operands.mode =
      static_cast<std::uint32_t>(form);
}

Collective collective_of(const ptx::Instruction& instruction) {
  using enum Collective;
  if (!instruction.has("sync")) throw Unsupported("");
  if (instruction.opcode == "shfl") {
    return choose<Collective>(instruction, {{"up", kShuffleUp},
                                            {"down", kShuffleDown},
                                            {"bfly", kShuffleButterfly},
                                            {"idx", kShuffleIndex}});
  }
  if (instruction.opcode == "vote") {
    return choose<Collective>(
        instruction, {{"all", kAll}, {"any", kAny}, {"uni", kUniform}, {"ballot", kBallot}});
  }
  if (instruction.opcode == "match") {
    return choose<Collective>(instruction, {{"any", kMatchAny}, {"all", kMatchAll}});
  }
  if (instruction.has("f32")) throw Unsupported("");
  const bool is_signed = instruction.has("s32");
  return choose<Collective>(instruction, {{"add", kAdd},
                                          {"min", is_signed ? kMinSigned : kMinUnsigned},
                                          {"max", is_signed ? kMaxSigned : kMaxUnsigned},
                                          {"and", kAnd},
                                          {"or", kOr},
                                          {"xor", kXor}});
}

// Results: a value and a predicate. Sources: the mask of members, then the others in their order.
void lower_collective(Builder& builder, const ptx::Instruction& instruction) {
  const Collective kind = collective_of(instruction);
  std::array<Register, 2> results{kNoValue, kNoPredicate};
  const std::span<const ptx::Operand> outputs = items_of(operand_at(instruction, 0));
  if (instruction.has("pred")) {
    results[1] = builder.exact_destination(outputs[0], Storage::kPredicate);
  } else {
    results[0] = builder.destination(outputs[0], Storage::kNarrow);
    if (outputs.size() > 1) results[1] = builder.exact_destination(outputs[1], Storage::kPredicate);
  }
  const std::size_t inputs = instruction.opcode == "shfl" ? 3 : 1;
  Storage storage = instruction.has("b64") ? Storage::kWide : Storage::kNarrow;
  if (instruction.opcode == "vote") storage = Storage::kPredicate;
  if (inputs > 1 && (storage != Storage::kNarrow || results[0].storage != Storage::kNarrow)) {
    throw Unsupported("");
  }
  std::vector sources{builder.source(operand_at(instruction, inputs + 1), Storage::kNarrow)};
  for (std::size_t i = 1; i <= inputs; ++i) {
    sources.push_back(builder.source(instruction.operands[i], storage));
  }
  builder.emit(nullptr, results, sources).operands.mode = static_cast<std::uint32_t>(kind);
}

}  // namespace

bool lower_synchronisation(Builder& builder, const ptx::Instruction& instruction,
                           BasicBlock& basic_block) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "bar" && instruction.has("warp")) {
    const Register members = builder.source(operand_at(instruction, 0), Storage::kNarrow);
    builder.emit(nullptr, {kNoValue, kNoPredicate}, {members}).operands.mode =
        static_cast<std::uint32_t>(Collective::kSync);
    basic_block.terminator = Terminator::kCollective;
  } else if (opcode == "bar" || opcode == "barrier") {
    lower_barrier(builder, instruction);
    basic_block.terminator = Terminator::kBarrier;
  } else if (opcode == "shfl" || opcode == "vote" || opcode == "match" || opcode == "redux") {
    lower_collective(builder, instruction);
    basic_block.terminator = Terminator::kCollective;
  } else if (opcode == "activemask") {
    const Register result = builder.exact_destination(operand_at(instruction, 0), Storage::kNarrow);
    builder.emit(read_active_mask, {result}, {}).taint_flow = TaintFlow::kCopy;
  } else if (opcode == "nanosleep") {
    builder.emit(sleep, {}, {builder.source(operand_at(instruction, 0), Storage::kNarrow)});
  } else {
    return false;
  }
  return true;
}

}  // namespace warpbook::sim::engine
