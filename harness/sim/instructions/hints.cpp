// Hints to the launcher and the profiler. They change no result and cannot fail.
#include "sim/decode/builder.h"

namespace warpbook::sim::engine {
namespace {

InstructionInfo decode_hint(Builder& /*builder*/, const ptx::Instruction& /*instruction*/) {
  return InstructionInfo(Unit::kScheduler);
}

}  // namespace

InstructionFamily hints_instructions() {
  return {
      {"griddepcontrol", decode_hint},  // A dependent grid starts only once this one has ended.
      {"pmevent", decode_hint},
  };
}

}  // namespace warpbook::sim::engine
