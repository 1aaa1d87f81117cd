// A product's operands on their way from registers or shared memory, and its result on its way
// back.
#pragma once

#include "sim/tensor/arithmetic.h"
#include "sim/tensor/state.h"

namespace warpbook::sim::engine {

struct MatrixProduct {
  tensor::Product product;
  tensor::Fragment a;
  tensor::Fragment b;
  tensor::Fragment c;
  tensor::Fragment d;
};

struct UndefinedCell {
  int cell;
  Taint taint;
};

template <int kCapacity>
struct MatrixOperand {
  std::array<tensor::Cell, kCapacity> cells;  // Row-major.
  std::vector<UndefinedCell> undefined;
};

struct MatrixOperands {
  MatrixOperand<tensor::kMaxA> a;
  MatrixOperand<tensor::kMaxB> b;
  MatrixOperand<tensor::kMaxSums> sums;
};

void read_fragment(const Warp& warp, const tensor::Fragment& fragment,
                   std::span<const Register> registers, tensor::Cell* cells,
                   std::vector<UndefinedCell>& undefined);

// In a launch that may be sampled, products are skipped once they have used up its allowance: they
// are most of the work of simulating a kernel, and its time does not depend on their values.
// Whether this one was. Its results then hold no particular values.
bool skip_product(Warp& warp, const Op& op, const tensor::Shape& shape);

// Computes D, and puts it in the Op's results.
void finish_product(Warp& warp, const Op& op, const MatrixProduct& plan, MatrixOperands& operands);

// mma and wmma.mma. The Op's sources are A, B and C.
void multiply_fragments(Warp& warp, const Op& op);

}  // namespace warpbook::sim::engine
