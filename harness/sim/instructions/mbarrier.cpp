// Mbarriers, and the fences that go with asynchronous work.
#include "sim/asynchronous/mbarrier.h"

#include "sim/asynchronous/syntax.h"
#include "sim/asynchronous/thread_copy.h"

namespace warpbook::sim::engine {
namespace {

InstructionInfo mbarrier_info(AsyncForm::Action action) {
  return async_info(Unit::kScheduler, {action, AsyncQueue::kMbarrier});
}

Register mbarrier_operand(Builder& builder, const ptx::Instruction& instruction,
                          std::size_t index) {
  return builder.generic_address(operand_at(instruction, index), space_or_generic(instruction));
}

// mbarrier.init [barrier], count
InstructionInfo decode_mbarrier_init(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"init", "shared", "shared::cta", "b64"});
  const Register barrier = mbarrier_operand(builder, instruction, 0);
  const Register count = builder.source(operand_at(instruction, 1), Storage::kNarrow);
  builder.emit(init_mbarrier, {}, {barrier, count});
  return mbarrier_info(AsyncForm::Action::kInit);
}

InstructionInfo decode_mbarrier_inval(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"inval", "shared", "shared::cta", "b64"});
  builder.emit(invalidate_mbarrier, {}, {mbarrier_operand(builder, instruction, 0)});
  return mbarrier_info(AsyncForm::Action::kOther);
}

// mbarrier.arrive state, [barrier], count or bytes; and mbarrier.expect_tx [barrier], bytes
InstructionInfo decode_mbarrier_arrival(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction,
             {"arrive", "arrive_drop", "expect_tx", "complete_tx", "noComplete", "release",
              "relaxed", "shared", "shared::cta", "shared::cluster", "b64"});
  const bool arrives = instruction.modifiers[0].starts_with("arrive");
  const std::size_t first = arrives ? 1 : 0;
  const Register barrier = mbarrier_operand(builder, instruction, first);
  Register count = builder.constant(Storage::kNarrow, arrives ? 1 : 0);
  Register bytes = builder.constant(Storage::kNarrow, 0);
  if (instruction.has("expect_tx") || instruction.has("complete_tx")) {
    bytes = builder.source(operand_at(instruction, first + 1), Storage::kNarrow);
  } else if (instruction.operands.size() > 2) {
    count = builder.source(instruction.operands[2], Storage::kNarrow);
  }
  const Register state = arrives ? builder.destination(instruction.operands[0], Storage::kWide)
                                 : Register{kDiscardAt, Storage::kWide};
  const bool is_own = instruction.has("shared") || instruction.has("shared::cta");
  builder.terminate(kArriveAtMbarrier, {state}, {barrier, count, bytes}).operands.mode =
      (instruction.has("arrive_drop") ? ArrivalForm::kDrops : 0) |
      (instruction.has("noComplete") ? ArrivalForm::kMustNotComplete : 0) |
      (instruction.has("relaxed") || !arrives ? ArrivalForm::kRelaxed : 0) |
      (instruction.has("complete_tx") ? ArrivalForm::kCompletesBytes : 0) |
      (is_own ? 0 : ArrivalForm::kMayBeRemote);
  return mbarrier_info(arrives ? AsyncForm::Action::kArrive : AsyncForm::Action::kOther);
}

// mbarrier.try_wait done, [barrier], state or parity. A limit on its time changes nothing here.
InstructionInfo decode_mbarrier_test(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"test_wait", "try_wait", "parity", "acquire", "relaxed", "shared",
                           "shared::cta", "b64"});
  const bool by_parity = instruction.has("parity");
  const Register barrier = mbarrier_operand(builder, instruction, 1);
  const Register phase =
      builder.source(operand_at(instruction, 2), by_parity ? Storage::kNarrow : Storage::kWide);
  const Register done = builder.destination(instruction.operands[0], Storage::kPredicate);
  builder.terminate(kTestMbarrier, {done}, {barrier, phase}).operands.mode = by_parity ? 1 : 0;
  return mbarrier_info(AsyncForm::Action::kWait);
}

InstructionInfo decode_pending_count(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"pending_count", "b64"});
  const Register state = builder.source(operand_at(instruction, 1), Storage::kWide);
  builder.emit(truncate, {builder.destination(instruction.operands[0], Storage::kNarrow)}, {state})
      .taint_flow = TaintFlow::kCopy;
  return InstructionInfo(Unit::kInteger);
}

// The proxies of tensor maps, of aliases and of global memory are one and the same here.
InstructionInfo decode_proxy_fence(Builder& builder, const ptx::Instruction& instruction) {
  const bool is_async = instruction.has("async") || instruction.has("async::generic");
  if (!is_async && !instruction.has("tensormap::generic") && !instruction.has("alias")) {
    throw ptx::UnknownForm(instruction);
  }
  if (is_async && !instruction.has("global")) {
    builder.emit(announce_event, {}, {}).operands.mode =
        mode_of_event(AsyncEvent::Kind::kProxyFence, AsyncQueue::kBulk);
  }
  return InstructionInfo(Unit::kScheduler);
}

InstructionInfo decode_init_fence(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"mbarrier_init", "release"});
  builder.emit(announce_event, {}, {}).operands.mode =
      mode_of_event(AsyncEvent::Kind::kInitFence, AsyncQueue::kMbarrier);
  return InstructionInfo(Unit::kScheduler);
}

}  // namespace

InstructionFamily mbarrier_instructions() {
  return {
      {"mbarrier.init", decode_mbarrier_init},
      {"mbarrier.inval", decode_mbarrier_inval},
      {"mbarrier.arrive", decode_mbarrier_arrival},
      {"mbarrier.arrive_drop", decode_mbarrier_arrival},
      {"mbarrier.expect_tx", decode_mbarrier_arrival},
      {"mbarrier.complete_tx", decode_mbarrier_arrival},
      {"mbarrier.test_wait", decode_mbarrier_test},
      {"mbarrier.try_wait", decode_mbarrier_test},
      {"mbarrier.pending_count", decode_pending_count},
      {"fence.proxy", decode_proxy_fence},
      {"fence.mbarrier_init", decode_init_fence},
  };
}

}  // namespace warpbook::sim::engine
