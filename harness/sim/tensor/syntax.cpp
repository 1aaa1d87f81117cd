#include "sim/tensor/syntax.h"

#include <algorithm>
#include <cstdio>

namespace warpbook::sim::engine {
namespace {

using tensor::Element;

// In the order of Element.
constexpr std::array<std::string_view, 8> kElementNames = {"s8",   "u8",  "f16", "bf16",
                                                           "tf32", "f32", "s32", "f64"};

std::span<const ptx::Operand> registers_of(const ptx::Operand& operand, int count) {
  if (std::ssize(items_of(operand)) != count) throw Unsupported("a fragment of another length");
  return items_of(operand);
}

}  // namespace

MatrixModifiers::MatrixModifiers(const ptx::Instruction& instruction)
    : instruction_(instruction), left_(instruction.modifiers.begin(), instruction.modifiers.end()) {
  require(take("sync") && take("aligned"));
}

bool MatrixModifiers::take(std::string_view word) {
  const auto found = std::ranges::find(left_, word);
  if (found == left_.end()) return false;
  left_.erase(found);
  return true;
}

void MatrixModifiers::require(bool condition) const {
  if (!condition) throw ptx::UnknownForm(instruction_);
}

bool MatrixModifiers::take_is_row_major() {
  for (const std::string_view word : left_) {
    if (word == "row" || word == "col") return take(word) && word == "row";
  }
  throw ptx::UnknownForm(instruction_);
}

tensor::Shape MatrixModifiers::take_shape() {
  for (const std::string_view word : left_) {
    tensor::Shape shape;
    int length = 0;
    if (std::sscanf(word.data(), "m%3dn%3dk%3d%n", &shape.m, &shape.n, &shape.k, &length) == 3 &&
        length == std::ssize(word)) {
      take(word);
      return shape;
    }
  }
  throw ptx::UnknownForm(instruction_);
}

Element MatrixModifiers::take_element() {
  const auto word = std::ranges::find_first_of(left_, kElementNames);
  require(word != left_.end());
  const auto index = std::ranges::find(kElementNames, *word) - kElementNames.begin();
  left_.erase(word);
  return static_cast<Element>(index);
}

StateSpace MatrixModifiers::take_space() {
  if (take("shared") || take("shared::cta")) return StateSpace::kShared;
  return take("global") ? StateSpace::kGlobal : StateSpace::kGeneric;
}

bool is_wmma_fragment(tensor::Role role, tensor::Shape shape, Element element) {
  using tensor::Shape;
  const bool is_sum = role == tensor::Role::kAccumulator;
  if (shape == Shape{8, 8, 4}) return element == Element::kF64;
  if (shape == Shape{16, 16, 8}) return element == (is_sum ? Element::kF32 : Element::kTf32);
  if (shape != Shape{16, 16, 16} && shape != Shape{32, 8, 16} && shape != Shape{8, 32, 16}) {
    return false;
  }
  if (!is_sum) return tensor::size_of(element) <= 2;
  return element == Element::kF16 || element == Element::kF32 || element == Element::kS32;
}

Storage storage_of(Element element) { return storage_for(8 * tensor::size_of(element)); }

std::vector<Register> matrix_sources(Builder& builder, const ptx::Operand& operand, int count,
                                     Element element) {
  const std::string_view type = element == Element::kF32   ? "f32"
                                : element == Element::kF64 ? "f64"
                                                           : "";
  std::vector<Register> registers;
  for (const ptx::Operand& item : registers_of(operand, count)) {
    registers.push_back(builder.source(item, storage_of(element), type));
  }
  return registers;
}

std::vector<Register> matrix_destinations(Builder& builder, const ptx::Operand& operand, int count,
                                          Element element) {
  std::vector<Register> registers;
  for (const ptx::Operand& item : registers_of(operand, count)) {
    registers.push_back(builder.destination(item, storage_of(element)));
  }
  return registers;
}

InstructionInfo warp_wide_info(Cost cost) {
  InstructionInfo info(cost);
  info.is_warp_wide = true;
  info.result_varies = true;
  return info;
}

}  // namespace warpbook::sim::engine
