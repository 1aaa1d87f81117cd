// Instructions that move a matrix between memory and a fragment, or from one fragment to another.
//
// As on a GPU, memory is reached by ordinary accesses, one or more for the warp. Those use scratch
// registers, and the elements change lanes on their way to or from the fragment.
#pragma once

#include "sim/tensor/warp_wide.h"

namespace warpbook::sim::engine {

struct MatrixMove {
  // One access. With wmma, a lane's address is the matrix's, plus `line` strides and `byte`.
  struct Pass {
    LaneMask lanes = 0;
    Lanes<std::uint8_t> line{};
    Lanes<std::uint8_t> byte{};
  };

  int element_bytes = 2;
  // For each element that is written, the index of the one that is read. See tensor::place_of().
  std::vector<std::uint16_t> origins{};
  std::vector<Pass> passes{};
  int line_bytes = 0;  // Of a wmma matrix, in memory.
};

// The Op's results are any fragment, the scratch registers of each pass, and for wmma one for the
// lanes' addresses. Its sources are the address, for wmma the stride, and then any fragment.
void move_wmma_matrix(Warp& warp, const Op& op);
void move_matrix_rows(Warp& warp, const Op& op);  // ldmatrix and stmatrix.

void rearrange_matrix(Warp& warp, const Op& op);

}  // namespace warpbook::sim::engine
