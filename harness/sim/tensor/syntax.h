// What the decode functions of the matrix instructions share.
#pragma once

#include "sim/decode/builder.h"
#include "sim/tensor/fragment.h"

namespace warpbook::sim::engine {

// Hands out an instruction's modifiers, which may come in any order. Each function throws
// UnknownForm if what it must have is not there.
class MatrixModifiers {
 public:
  // Takes .sync and .aligned.
  explicit MatrixModifiers(const ptx::Instruction& instruction);

  bool take(std::string_view word);
  void require(bool condition) const;
  bool take_is_row_major();        // .row or .col
  tensor::Shape take_shape();      // .m16n8k16
  tensor::Element take_element();  // The first type that is left.
  StateSpace take_space();         // Generic, if there is none.
  void finish() const { require(left_.empty()); }

 private:
  const ptx::Instruction& instruction_;
  std::vector<std::string_view> left_;
};

// Whether wmma has fragments of that element in that shape.
bool is_wmma_fragment(tensor::Role role, tensor::Shape shape, tensor::Element element);

// The registers of a vector operand, which must have `count`.
std::vector<Register> matrix_sources(Builder& builder, const ptx::Operand& operand, int count,
                                     tensor::Element element);
std::vector<Register> matrix_destinations(Builder& builder, const ptx::Operand& operand, int count,
                                          tensor::Element element);
Storage storage_of(tensor::Element element);

InstructionInfo warp_wide_info(Cost cost);

}  // namespace warpbook::sim::engine
