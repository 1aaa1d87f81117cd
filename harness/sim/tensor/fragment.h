// Fragments: how the elements of a matrix are spread over a warp's registers on an H100.
#pragma once

#include <cstdint>
#include <vector>

namespace warpbook::sim::tensor {

enum class Element : std::uint8_t { kS8, kU8, kF16, kBf16, kTf32, kF32, kS32, kF64 };

constexpr int size_of(Element element) {
  if (element == Element::kF64) return 8;
  return element <= Element::kU8 ? 1 : element <= Element::kBf16 ? 2 : 4;
}

// D[m][n] = A[m][k] * B[k][n] + C[m][n]
struct Shape {
  int m = 0;
  int n = 0;
  int k = 0;

  bool operator==(const Shape&) const = default;
};

enum class Role : std::uint8_t { kA, kB, kAccumulator };

struct Fragment {
  Element element = Element::kF32;
  int rows = 0;
  int columns = 0;
  // The row * columns + column of each element, by register, then lane, then place in the lane's
  // register. Any beyond rows * columns are copies, which a product does not read.
  std::vector<std::uint16_t> cells;

  int registers() const;
};

Fragment mma_fragment(Role role, Shape shape, Element element);
Fragment wmma_fragment(Role role, Shape shape, Element element);
// The 16 rows that one warp holds.
Fragment wgmma_accumulator(int columns, Element element);

// Where an element of a run of registers is, given its index in the order of Fragment::cells.
struct ElementPlace {
  int reg;
  int lane;
  int first_bit;
};
ElementPlace place_of(int index, int element_bytes);

}  // namespace warpbook::sim::tensor
