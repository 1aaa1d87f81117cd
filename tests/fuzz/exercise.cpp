#include "exercise.h"

#include <cstdlib>

#include "sim/alu/alu.h"
#include "sim/ptx/fatbin.h"

namespace warpbook::fuzz {
namespace {

using namespace sim;

constexpr std::uint32_t kOperandBytes = sizeof(Lanes<std::uint64_t>);

void execute(const ptx::Instruction& instruction, std::string_view bits) {
  const auto operation = alu::select(instruction);
  if (!operation) return;
  if (operation->slots.size() > alu::kMaxOperands) std::abort();
  alignas(64) std::byte registers[alu::kMaxOperands * kOperandBytes];
  for (std::size_t i = 0; i < sizeof registers; ++i) {
    registers[i] = static_cast<std::byte>(bits[i % bits.size()] * 37);
  }
  alu::Operands operands{.mode = operation->mode};
  for (std::uint32_t i = 0; i < alu::kMaxOperands; ++i) operands.at[i] = i * kOperandBytes;
  operation->function(registers, operands, kAllLanes);
}

}  // namespace

bool exercise_ptx(std::string_view text) {
  try {
    const ptx::Module module = ptx::parse(text);
    for (const ptx::Function& function : module.functions) {
      for (const ptx::Instruction& instruction : function.body) {
        if (instruction.site >= std::ssize(module.sites)) std::abort();
        execute(instruction, text);
      }
    }
    return true;
  } catch (const Unsupported&) {
    return false;
  }
}

bool exercise_fat_binary(std::string_view bytes) {
  try {
    ptx::read_fat_binary(std::as_bytes(std::span(bytes)));
    return true;
  } catch (const ptx::ParseError&) {
    return false;
  }
}

}  // namespace warpbook::fuzz
