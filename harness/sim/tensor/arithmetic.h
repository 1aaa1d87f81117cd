// What an H100's tensor cores compute, bit for bit.
#pragma once

#include "sim/tensor/fragment.h"

namespace warpbook::sim::tensor {

// The most elements that one warp's operands have.
inline constexpr int kMaxA = 16 * 32;
inline constexpr int kMaxB = 32 * 256;
inline constexpr int kMaxSums = 16 * 256;

// An element's bits, in the low end.
using Cell = std::uint64_t;

struct Product {
  Shape shape;  // `n` is a multiple of 8.
  Element a;
  Element b;
  Element c;
  Element d;
  int depth;               // How many products are added before each rounding. It divides `k`.
  bool saturates = false;  // An integer sum stops at the ends of its range.
};

// The matrices are row-major. `sums` holds C before and D after.
void multiply_add(const Product& product, const Cell* a, const Cell* b, Cell* sums);

}  // namespace warpbook::sim::tensor
