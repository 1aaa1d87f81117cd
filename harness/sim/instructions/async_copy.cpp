// Asynchronous copies: cp.async, the TMA's bulk forms, st.async and red.async.
#include "sim/asynchronous/bulk_copy.h"
#include "sim/asynchronous/mbarrier.h"
#include "sim/asynchronous/reduction.h"
#include "sim/asynchronous/syntax.h"
#include "sim/asynchronous/thread_copy.h"

namespace warpbook::sim::engine {
namespace {

std::uint64_t small_literal(const ptx::Instruction& instruction, std::size_t index) {
  const ptx::Operand& operand = operand_at(instruction, index);
  if (operand.kind != ptx::Operand::Kind::kInteger) throw Unsupported("a register for a literal");
  return std::min<std::uint64_t>(operand.bits, UINT16_MAX);
}

// commit_group, wait_group N and wait_all
InstructionInfo decode_copy_groups(Builder& builder, const ptx::Instruction& instruction) {
  using Kind = AsyncEvent::Kind;
  allow_only(instruction, {"async", "bulk", "commit_group", "wait_group", "wait_all", "read"});
  const AsyncQueue queue = instruction.has("bulk") ? AsyncQueue::kBulk : AsyncQueue::kCopy;
  if (!instruction.has("wait_group")) {
    builder.emit(announce_event, {}, {}).operands.mode = mode_of_event(Kind::kCommit, queue);
  }
  if (instruction.has("commit_group")) {
    return async_info(Unit::kScheduler, {AsyncForm::Action::kCommit, queue});
  }
  const std::uint16_t pending = instruction.has("wait_all") ? 0 : small_literal(instruction, 0);
  builder.emit(announce_event, {}, {}).operands.mode =
      mode_of_event(instruction.has("read") ? Kind::kWaitReads : Kind::kWaitGroups, queue, pending);
  return async_info(Unit::kScheduler, {AsyncForm::Action::kWait, queue, pending});
}

// cp.async.mbarrier.arrive [barrier]. Without .noinc it also expects its own arrival.
InstructionInfo decode_copies_arrive(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"async", "mbarrier", "arrive", "noinc", "shared", "shared::cta", "b64"});
  const Register barrier =
      builder.generic_address(operand_at(instruction, 0), space_or_generic(instruction));
  const Register count = builder.constant(Storage::kNarrow, instruction.has("noinc") ? 1 : 0);
  builder
      .terminate(kArriveAtMbarrier, {Register{kDiscardAt, Storage::kWide}},
                 {barrier, count, builder.constant(Storage::kNarrow, 0)})
      .operands.mode = ArrivalForm::kAfterCopies | ArrivalForm::kRelaxed;
  return async_info(Unit::kScheduler, {AsyncForm::Action::kArrive, AsyncQueue::kMbarrier});
}

// cp.async.ca.shared.global [to], [from], size, bytes to read or whether to ignore them, policy
InstructionInfo decode_thread_copy(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"async", "ca", "cg", "shared", "shared::cta", "global"});
  const std::uint64_t size = small_literal(instruction, 2);
  if (size != 4 && size != 8 && size != 16) throw Unsupported("a size other than 4, 8 or 16");
  const Register to = builder.generic_address(instruction.operands[0], StateSpace::kShared);
  const Register from = builder.generic_address(instruction.operands[1], StateSpace::kGlobal);
  Register read = builder.constant(Storage::kNarrow, size);
  if (instruction.operands.size() > (instruction.has("L2::cache_hint") ? 4 : 3)) {
    const std::optional<Register> named = builder.declared(instruction.operands[3].name);
    const bool is_predicate = named && named->storage == Storage::kPredicate;
    read = builder.source(instruction.operands[3],
                          is_predicate ? Storage::kPredicate : Storage::kNarrow);
  }
  InstructionInfo info =
      async_info(Unit::kLoadStore, {AsyncForm::Action::kIssue, AsyncQueue::kCopy});
  MemoryForm& form = info.memory.emplace();
  form.space = StateSpace::kGlobal;
  form.type = "b32";
  form.element_bytes = 4;
  form.elements = size / 4;
  form.bypasses_l1 = instruction.has("cg");
  builder.emit(copy_per_thread, {}, {to, from, read}).memory = form;
  return info;
}

AtomicOperation reduction_named(const ptx::Instruction& instruction) {
  using enum AtomicOperation;
  if (!instruction.has("reduce") && instruction.opcode != "red") return kNone;
  return choose<AtomicOperation>(instruction, {{"add", kAdd},
                                               {"min", kMin},
                                               {"max", kMax},
                                               {"inc", kIncrement},
                                               {"dec", kDecrement},
                                               {"and", kAnd},
                                               {"or", kOr},
                                               {"xor", kXor}});
}

TensorType element_type_named(const ptx::Instruction& instruction) {
  using enum TensorType;
  return choose<TensorType>(instruction, {{"b32", kU32},
                                          {"u32", kU32},
                                          {"s32", kS32},
                                          {"b64", kU64},
                                          {"u64", kU64},
                                          {"s64", kS64},
                                          {"f16", kF16},
                                          {"bf16", kBf16},
                                          {"f32", kF32},
                                          {"f64", kF64}});
}

InstructionInfo emit_bulk_copy(Builder& builder, const ptx::Instruction& instruction, BulkForm form,
                               const std::vector<Register>& sources) {
  const AtomicOperation operation = reduction_named(instruction);
  if (operation != AtomicOperation::kNone && !form.is_tensor) {
    form.type = element_type_named(instruction);
    if (!reduction_of(operation, form.type)) throw ptx::UnknownForm(instruction);
  }
  Op& op = builder.terminate(kBulkCopy, {}, sources);
  op.operands.mode = std::bit_cast<std::uint32_t>(form);
  op.memory.atomic = operation;
  const bool stores = form.route == BulkForm::Route::kStore;
  return async_info(Unit::kScheduler, {AsyncForm::Action::kIssue,
                                       stores ? AsyncQueue::kBulk : AsyncQueue::kMbarrier});
}

// cp.async.bulk.TO.FROM [to], [from], size, [barrier], multicast mask, policy
// A tensor is [map, {coordinates}], and has no size. A store has no barrier.
InstructionInfo decode_bulk_copy(Builder& builder, const ptx::Instruction& instruction) {
  using Route = BulkForm::Route;
  // clang-format off
  allow_only(instruction, {
      "reduce", "async", "bulk", "tensor", "1d", "2d", "3d", "4d", "5d", "tile",
      "global", "shared::cta", "shared::cluster", "bulk_group", "mbarrier::complete_tx::bytes",
      "multicast::cluster", "add", "min", "max", "inc", "dec", "and", "or", "xor", "noftz",
      "b32", "u32", "s32", "b64", "u64", "s64", "f16", "bf16", "f32", "f64"});
  // clang-format on
  const bool stores = space_or_generic(instruction) == StateSpace::kGlobal;
  const bool loads = !stores && instruction.has("global");
  const BulkForm form{stores  ? Route::kStore
                      : loads ? Route::kLoad
                              : Route::kBetweenBlocks,
                      instruction.has("tensor"), instruction.has("multicast::cluster"),
                      TensorType::kU8};
  if (form.is_tensor && !stores && !loads) throw ptx::UnknownForm(instruction);
  const auto address = [&](std::size_t index, bool is_global) {
    return builder.generic_address(operand_at(instruction, index),
                                   is_global ? StateSpace::kGlobal : StateSpace::kShared);
  };
  const Register none = builder.constant(Storage::kNarrow, 0);
  const std::size_t barrier = form.is_tensor ? 2 : 3;
  std::vector sources{
      address(0, stores), address(1, loads), stores ? none : address(barrier, false),
      form.multicasts
          ? builder.source(operand_at(instruction, barrier + 1), Storage::kNarrow, "b16")
          : none};
  const std::span<const ptx::Operand> rest = form.is_tensor
                                                 ? instruction.operands[stores ? 0 : 1].items
                                                 : std::span(&operand_at(instruction, 2), 1);
  for (const ptx::Operand& item : rest) sources.push_back(builder.source(item, Storage::kNarrow));
  return emit_bulk_copy(builder, instruction, form, sources);
}

InstructionInfo decode_async_copy(Builder& builder, const ptx::Instruction& instruction) {
  if (instruction.has("prefetch")) return InstructionInfo(Unit::kScheduler);
  if (instruction.has("commit_group") || instruction.has("wait_group") ||
      instruction.has("wait_all")) {
    return decode_copy_groups(builder, instruction);
  }
  if (instruction.has("mbarrier")) return decode_copies_arrive(builder, instruction);
  return (instruction.has("bulk") ? decode_bulk_copy : decode_thread_copy)(builder, instruction);
}

// st.async [to], values, [barrier], and red.async likewise
InstructionInfo decode_async_store(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"async",
                           "weak",
                           "relaxed",
                           "shared::cluster",
                           "mbarrier::complete_tx::bytes",
                           "v2",
                           "v4",
                           "add",
                           "min",
                           "max",
                           "inc",
                           "dec",
                           "and",
                           "or",
                           "xor",
                           "b32",
                           "u32",
                           "s32",
                           "b64",
                           "u64",
                           "s64",
                           "f32",
                           "f64"});
  const BulkForm form{BulkForm::Route::kFromRegisters, false, false,
                      element_type_named(instruction)};
  const bool is_wide = TensorMap{.type = form.type}.element_bytes() == 8;
  const StateSpace space = space_or_generic(instruction);
  const Register none = builder.constant(Storage::kNarrow, 0);
  std::vector sources{builder.generic_address(operand_at(instruction, 0), space), none,
                      builder.generic_address(operand_at(instruction, 2), space), none};
  for (const ptx::Operand& item : items_of(instruction.operands[1])) {
    sources.push_back(builder.source(item, is_wide ? Storage::kWide : Storage::kNarrow,
                                     instruction.modifiers.back()));
  }
  return emit_bulk_copy(builder, instruction, form, sources);
}

}  // namespace

InstructionFamily async_copy_instructions() {
  return {{"cp.async", decode_async_copy},
          {"cp.reduce", decode_bulk_copy},
          {"st.async", decode_async_store},
          {"red.async", decode_async_store}};
}

}  // namespace warpbook::sim::engine
