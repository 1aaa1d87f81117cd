// Every fragment is made of tiles of 8 lines, which are rows or columns. Four neighbouring lanes
// share a line, and each holds a run of its elements. Fragments differ in the order of their tiles.
#include "sim/tensor/fragment.h"

#include <algorithm>

#include "sim/core/types.h"

namespace warpbook::sim::tensor {
namespace {

int elements_per_register(int element_bytes) { return std::max(1, 4 / element_bytes); }

struct Tiling {
  bool lines_are_rows;
  int run;
  int stack;  // How many tiles follow one another across the lines, before the next along them.
  int copies = 1;
};

Fragment tile(int rows, int columns, Element element, const Tiling& tiling) {
  const int lines = tiling.lines_are_rows ? rows : columns;
  const int tiles_along = rows * columns / lines / (4 * tiling.run);
  const int stack = std::min(tiling.stack, lines / 8);
  const int per_lane = rows * columns / kWarpSize;
  const int packed = elements_per_register(size_of(element));
  Fragment fragment{element, rows, columns, {}};
  for (int index = 0; index < rows * columns * tiling.copies; ++index) {
    const auto [reg, lane, first_bit] = place_of(index, size_of(element));
    const int in_lane = (reg * packed + index % packed) % per_lane;
    const int number = in_lane / tiling.run;
    const int line = 8 * (number / stack / tiles_along * stack + number % stack) + lane / 4;
    const int along =
        (number / stack % tiles_along * 4 + lane % 4) * tiling.run + in_lane % tiling.run;
    fragment.cells.push_back(tiling.lines_are_rows ? line * columns + along
                                                   : along * columns + line);
  }
  return fragment;
}

Fragment fragment_with_copies(Role role, Shape shape, Element element, int copies) {
  // The tensor cores compute a product of 8 by 32 as its transpose, so A and B change places.
  const bool is_transposed = shape.m == 8 && shape.n == 32;
  const int run = elements_per_register(size_of(element));
  switch (role) {
    case Role::kA:
      return tile(shape.m, shape.k, element, {true, run, 2, copies});
    case Role::kB:
      return tile(shape.k, shape.n, element, {false, run, is_transposed ? 2 : 1, copies});
    default:
      return tile(shape.m, shape.n, element, {!is_transposed, 2, 2});
  }
}

}  // namespace

int Fragment::registers() const {
  return static_cast<int>(cells.size()) / kWarpSize / elements_per_register(size_of(element));
}

Fragment mma_fragment(Role role, Shape shape, Element element) {
  return fragment_with_copies(role, shape, element, 1);
}

// A factor of halves has 16 elements a lane in every shape, as it had on the first tensor cores.
Fragment wmma_fragment(Role role, Shape shape, Element element) {
  const int elements = shape.k * (role == Role::kA ? shape.m : shape.n);
  const int copies = element == Element::kF16 ? 16 * kWarpSize / elements : 1;
  return fragment_with_copies(role, shape, element, copies);
}

Fragment wgmma_accumulator(int columns, Element element) {
  return mma_fragment(Role::kAccumulator, {16, columns, 0}, element);
}

ElementPlace place_of(int index, int element_bytes) {
  const int packed = elements_per_register(element_bytes);
  return {index / packed / kWarpSize, index / packed % kWarpSize,
          index % packed * 8 * element_bytes};
}

}  // namespace warpbook::sim::tensor
