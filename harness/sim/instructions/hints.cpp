// Hints to the launcher, the cache and the profiler. They change no result and cannot fail.
#include "sim/decode/builder.h"

namespace warpbook::sim::engine {
namespace {

InstructionInfo decode_hint(Builder& /*builder*/, const ptx::Instruction& /*instruction*/) {
  return InstructionInfo(Unit::kScheduler);
}

// A policy's bits are opaque, and the accesses that take one ignore it.
InstructionInfo decode_createpolicy(Builder& builder, const ptx::Instruction& instruction) {
  builder.emit_copy(builder.destination(operand_at(instruction, 0), Storage::kWide),
                    builder.constant(Storage::kWide, 0));
  return InstructionInfo(Unit::kInteger);
}

}  // namespace

InstructionFamily hints_instructions() {
  return {
      {"applypriority", decode_hint},
      {"createpolicy", decode_createpolicy},
      {"griddepcontrol", decode_hint},  // A dependent grid starts only once this one has ended.
      {"pmevent", decode_hint},
  };
}

}  // namespace warpbook::sim::engine
