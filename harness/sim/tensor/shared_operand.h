// The operands that wgmma reads from shared memory, through a matrix descriptor.
#pragma once

#include "sim/tensor/operands.h"

namespace warpbook::sim::engine {

// Some lines of a factor: rows of A, or columns of B. Each is 32 bytes long.
struct SharedOperand {
  tensor::Role role;
  tensor::Element element;
  bool is_transposed;  // Neighbours in memory are of different lines: it is M- or N-major.
  int first_line;
  int lines;
};

// Checks the bounds, tells the observers, and fills in the row-major `cells`.
void read_shared_operand(Warp& warp, const Op& op, const SharedOperand& operand,
                         std::uint64_t descriptor, tensor::Cell* cells,
                         std::vector<UndefinedCell>& undefined);

}  // namespace warpbook::sim::engine
