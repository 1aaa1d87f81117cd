// A vector, a matrix or a batch of them, as a library call finds it in memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace warpbook::sim::libraries {

// All arithmetic is in double precision, whatever is stored.
struct NumberType {
  std::int64_t bytes = 0;
  double (*load)(const std::byte*) = nullptr;
  void (*store)(std::byte*, double) = nullptr;
};

// `Operand` is what a stored value is rounded to before it is used.
template <typename Stored, typename Operand = Stored>
inline constexpr NumberType kNumberType = {
    sizeof(Stored),
    [](const std::byte* from) {
      Stored value;
      std::memcpy(static_cast<void*>(&value), from, sizeof value);
      if constexpr (sizeof(Stored) == sizeof(double))
        return value;
      else
        return static_cast<double>(static_cast<float>(Operand(value)));
    },
    [](std::byte* to, double value) {
      const Stored rounded(value);
      std::memcpy(to, &rounded, sizeof rounded);
    }};

struct Axis {
  std::int64_t count = 1;
  std::int64_t stride = 0;  // In elements.
};

struct Layout {
  static constexpr int kBatch = 3;

  NumberType type;
  std::array<Axis, 4> axes = {};  // A matrix's rows, then its columns; a signal's fastest first.
  bool is_complex = false;
  std::int64_t first = 0;  // Where index 0 is, in elements from the pointer.

  std::int64_t element_bytes() const { return is_complex ? 2 * type.bytes : type.bytes; }
  // In bytes from the pointer.
  std::int64_t offset(std::int64_t i, std::int64_t j, std::int64_t k, std::int64_t batch) const {
    return element_bytes() * (first + i * axes[0].stride + j * axes[1].stride + k * axes[2].stride +
                              batch * axes[kBatch].stride);
  }
  double elements() const {
    double product = 1;
    for (const Axis& axis : axes) product *= static_cast<double>(axis.count);
    return product;
  }
  double bytes() const { return elements() * static_cast<double>(element_bytes()); }
};

struct Array {
  Layout layout;
  std::byte* pointer = nullptr;

  std::int64_t count(int axis) const { return layout.axes[axis].count; }
  std::byte* at(std::int64_t i, std::int64_t j, std::int64_t k, std::int64_t batch) const {
    return pointer + layout.offset(i, j, k, batch);
  }
};

}  // namespace warpbook::sim::libraries
