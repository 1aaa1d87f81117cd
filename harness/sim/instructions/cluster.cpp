// The barrier of a cluster, and addresses in its other blocks.
#include "sim/asynchronous/cluster.h"

#include "sim/asynchronous/syntax.h"

namespace warpbook::sim::engine {
namespace {

InstructionInfo decode_cluster_barrier(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"arrive", "wait", "release", "relaxed", "acquire", "aligned"});
  if (instruction.has("wait")) {
    builder.terminate(kWaitForCluster, {}, {});
    return async_info(Unit::kBarrier, {AsyncForm::Action::kWait, AsyncQueue::kCluster});
  }
  builder.emit(arrive_in_cluster, {}, {}).operands.mode = instruction.has("relaxed") ? 1 : 0;
  return async_info(Unit::kScheduler, {AsyncForm::Action::kArrive, AsyncQueue::kCluster});
}

// mapa to, address, rank; and getctarank rank, address
InstructionInfo decode_cluster_address(Builder& builder, const ptx::Instruction& instruction) {
  allow_only(instruction, {"shared::cluster", "u32", "u64"});
  const bool maps = instruction.opcode == "mapa";
  const Storage width = instruction.has("u64") ? Storage::kWide : Storage::kNarrow;
  std::vector sources{builder.source(operand_at(instruction, 1), width)};
  if (maps) sources.push_back(builder.source(operand_at(instruction, 2), Storage::kNarrow));
  const Register to = builder.destination(instruction.operands[0], maps ? width : Storage::kNarrow);
  builder.emit(maps ? map_to_rank : read_rank, {to}, sources).taint_flow = TaintFlow::kOpaque;
  return async_info(Unit::kInteger, {AsyncForm::Action::kOther, AsyncQueue::kCluster});
}

}  // namespace

InstructionFamily cluster_instructions() {
  return {{"barrier.cluster", decode_cluster_barrier},
          {"mapa", decode_cluster_address},
          {"getctarank", decode_cluster_address}};
}

}  // namespace warpbook::sim::engine
