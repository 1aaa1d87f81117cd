// A tensor core does not add floats one after another. It multiplies exactly, aligns the products
// and the addend to the largest exponent among them, cuts each to 25 bits after the point, and adds
// exactly. A product's exponent is the sum of its factors', even if their significands make over 2.
#include "sim/tensor/arithmetic.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "sim/alu/float_format.h"

namespace warpbook::sim::tensor {
namespace {

constexpr int kKeptBits = 25;
constexpr int kExponentOfZero = -1000;
constexpr alu::FloatFormat kSingleFormat{8, 23};
constexpr alu::FloatFormat kTensorFloatFormat{8, 10};

constexpr int kColumnsAtOnce = 8;
using Floats = float __attribute__((vector_size(4 * kColumnsAtOnce)));
using Integers = std::int32_t __attribute__((vector_size(4 * kColumnsAtOnce)));

alu::FloatFormat float_format(Element element) {
  if (element == Element::kF16) return alu::kHalfFormat;
  if (element == Element::kBf16) return alu::kBrainFormat;
  return element == Element::kTf32 ? kTensorFloatFormat : kSingleFormat;
}

// A tf32 is a float whose low bits are ignored.
int ignored_bits(Element element) { return element == Element::kTf32 ? 13 : 0; }

double value_of(Cell cell, Element element) {
  return float_format(element).decode(cell >> ignored_bits(element));
}

// Each number as significand * 2^exponent. A subnormal one is not normalised.
template <int kCapacity>
struct Unpacked {
  Unpacked(const Cell* cells, int count, Element element) {
    const alu::FloatFormat format = float_format(element);
    const int skipped = ignored_bits(element);
    const std::int32_t unit = 1 << format.fraction_bits;
    const std::int32_t top = 2 * format.bias() + 1;
    const float last_place = 1.0F / static_cast<float>(unit);
    std::int32_t highest = 0;
    for (int i = 0; i < count; ++i) {
      const std::uint32_t bits = static_cast<std::uint32_t>(cells[i]) >> skipped;
      const auto biased = static_cast<std::int32_t>(bits >> format.fraction_bits) & top;
      const std::int32_t whole =
          (static_cast<std::int32_t>(bits) & (unit - 1)) | (biased != 0 ? unit : 0);
      const std::int32_t signed_whole = (bits >> (format.width() - 1) & 1) != 0 ? -whole : whole;
      significands[i] = static_cast<float>(signed_whole) * last_place;
      exponents[i] = whole == 0 ? kExponentOfZero : std::max(biased, 1) - format.bias();
      highest = std::max(highest, biased);
    }
    is_finite = highest != top;
  }

  std::array<float, kCapacity> significands;
  std::array<std::int32_t, kCapacity> exponents;
  bool is_finite;
};

// Both of these give +0 for anything that rounds to zero.
Cell truncate_to_float(double value) {
  const double magnitude = std::fabs(value);
  if (magnitude < std::numeric_limits<float>::min()) {
    const auto units = static_cast<std::uint32_t>(magnitude * 0x1p149);
    return units != 0 && value < 0 ? units | kSingleFormat.sign_bit() : units;
  }
  constexpr std::uint64_t kDropped = (std::uint64_t{1} << 29) - 1;
  const auto cut = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & ~kDropped);
  return std::bit_cast<std::uint32_t>(static_cast<float>(cut));
}

Cell round_to_half(double value) {
  const Cell bits = alu::kHalfFormat.encode(value);
  return bits == alu::kHalfFormat.sign_bit() ? 0 : bits;
}

// Adds the products from `first` on to the sums, which are of `type`.
class FusedSum {
 public:
  FusedSum(const Product& product, const Cell* a, const Cell* b)
      : product_(product),
        shape_(product.shape),
        a_cells_(a),
        b_cells_(b),
        a_(a, shape_.m * shape_.k, product.a),
        b_(b, shape_.k * shape_.n, product.b) {}

  void add(int first, Element type, Cell* sums) const {
    const Unpacked<kMaxSums> c(sums, shape_.m * shape_.n, type);
    const bool is_finite = a_.is_finite && b_.is_finite && c.is_finite;
    for (int row = 0; row < shape_.m; ++row) {
      for (int column = 0; column < shape_.n; column += kColumnsAtOnce) {
        const int cell = row * shape_.n + column;
        const std::array<double, kColumnsAtOnce> totals =
            aligned_totals(c, row, column, first, type);
        for (int i = 0; i < kColumnsAtOnce; ++i) {
          const double plain =
              is_finite ? 0 : plain_total(value_of(sums[cell + i], type), row, column + i, first);
          if (!std::isfinite(plain)) {
            sums[cell + i] = float_format(type).encode(plain);
          } else {
            sums[cell + i] =
                type == Element::kF16 ? round_to_half(totals[i]) : truncate_to_float(totals[i]);
          }
        }
      }
    }
  }

 private:
  std::array<double, kColumnsAtOnce> aligned_totals(const Unpacked<kMaxSums>& c, int row,
                                                    int column, int first, Element to) const {
    const auto load = [](auto& vector, const auto& array, int index) {
      std::memcpy(&vector, &array[index], sizeof vector);
    };
    const int last = first + product_.depth;
    const int row_start = row * shape_.k;
    Integers exponents;
    Floats significands;

    // The adder aligns no lower than this, however small the terms are.
    Integers top = Integers{} + (to == Element::kF16 ? -21 : -133);
    for (int k = first; k < last; ++k) {
      load(exponents, b_.exponents, k * shape_.n + column);
      exponents += a_.exponents[row_start + k];
      top = exponents > top ? exponents : top;
    }
    load(exponents, c.exponents, row * shape_.n + column);
    top = exponents > top ? exponents : top;

    // A term is below 2^27, so 32 bits hold the sum of half of them.
    Integers even{};
    Integers odd{};
    const Integers bias = kSingleFormat.bias() + kKeptBits - top;
    const auto add_term = [&](Integers& total) {
      exponents += bias;
      exponents = (exponents > 0 ? exponents : Integers{}) << kSingleFormat.fraction_bits;
      Floats scale;
      std::memcpy(&scale, &exponents, sizeof scale);
      total += __builtin_convertvector(significands * scale, Integers);
    };
    const auto add_product = [&](int k, Integers& total) {
      load(exponents, b_.exponents, k * shape_.n + column);
      load(significands, b_.significands, k * shape_.n + column);
      exponents += a_.exponents[row_start + k];
      significands *= a_.significands[row_start + k];
      add_term(total);
    };
    load(significands, c.significands, row * shape_.n + column);
    add_term(even);
    for (int k = first; k < last; k += 2) {
      add_product(k, even);
      add_product(k + 1, odd);
    }

    std::array<double, kColumnsAtOnce> totals;
    for (int i = 0; i < kColumnsAtOnce; ++i) {
      const auto unit = std::bit_cast<double>(std::int64_t{top[i] - kKeptBits + 1023} << 52);
      totals[i] = (static_cast<double>(even[i]) + odd[i]) * unit;
    }
    return totals;
  }

  // Infinities and NaNs come out as they do in ordinary arithmetic.
  double plain_total(double total, int row, int column, int first) const {
    for (int k = first; k < first + product_.depth; ++k) {
      total += as_float(a_cells_[row * shape_.k + k], product_.a) *
               as_float(b_cells_[k * shape_.n + column], product_.b);
    }
    return total;
  }

  // As value_of(), but quick: attention kernels are full of infinities.
  static double as_float(Cell cell, Element factor) {
    const auto bits = static_cast<std::uint32_t>(cell);
    if (factor == Element::kF16) return alu::half_to_float(bits);
    return std::bit_cast<float>(factor == Element::kBf16 ? bits << 16 : bits >> 13 << 13);
  }

  const Product& product_;
  const Shape shape_;
  const Cell* a_cells_;
  const Cell* b_cells_;
  const Unpacked<kMaxA> a_;
  const Unpacked<kMaxB / 2> b_;
};

void multiply_floats(const Product& product, const Cell* a, const Cell* b, Cell* sums) {
  // Only wmma mixes the types of C and D. It converts the one of halves, and adds in floats.
  const Element working = product.c == product.d ? product.d : Element::kF32;
  for (int cell = 0; working != product.c && cell < product.shape.m * product.shape.n; ++cell) {
    sums[cell] = std::bit_cast<std::uint32_t>(alu::half_to_float(sums[cell]));
  }
  const FusedSum fused(product, a, b);
  for (int first = 0; first < product.shape.k; first += product.depth) {
    fused.add(first, working, sums);
  }
  if (working == product.d) return;
  for (int cell = 0; cell < product.shape.m * product.shape.n; ++cell) {
    sums[cell] = alu::float_to_half(sums[cell]);
  }
}

void multiply_integers(const Product& product, const Cell* a, const Cell* b, Cell* sums) {
  const auto [m, n, depth] = product.shape;
  const auto widen = [](Cell cell, Element element) {
    const auto byte = static_cast<std::int32_t>(cell);
    return element == Element::kS8 ? (byte ^ 0x80) - 0x80 : byte;
  };
  std::array<std::int32_t, kMaxB> right;
  for (int i = 0; i < depth * n; ++i) right[i] = widen(b[i], product.b);
  std::vector<std::int32_t> totals(n);
  for (int row = 0; row < m; ++row) {
    std::ranges::fill(totals, 0);
    for (int k = 0; k < depth; ++k) {
      const std::int32_t left = widen(a[row * depth + k], product.a);
      for (int column = 0; column < n; ++column) totals[column] += left * right[k * n + column];
    }
    for (int column = 0; column < n; ++column) {
      Cell& sum = sums[row * n + column];
      const std::int64_t total = std::int64_t{static_cast<std::int32_t>(sum)} + totals[column];
      sum = static_cast<std::uint32_t>(
          product.saturates ? std::clamp<std::int64_t>(total, INT32_MIN, INT32_MAX) : total);
    }
  }
}

// Doubles alone are a chain of fused multiply-adds.
void multiply_doubles(Shape shape, const Cell* a, const Cell* b, Cell* sums) {
  for (int cell = 0; cell < shape.m * shape.n; ++cell) {
    auto sum = std::bit_cast<double>(sums[cell]);
    for (int k = 0; k < shape.k; ++k) {
      const auto left = std::bit_cast<double>(a[cell / shape.n * shape.k + k]);
      const auto right = std::bit_cast<double>(b[k * shape.n + cell % shape.n]);
      sum = alu::with_gpu_nan(std::fma(left, right, sum), left, sum, right);
    }
    sums[cell] = std::bit_cast<Cell>(sum);
  }
}

}  // namespace

void multiply_add(const Product& product, const Cell* a, const Cell* b, Cell* sums) {
  if (product.d == Element::kS32) return multiply_integers(product, a, b, sums);
  if (product.d == Element::kF64) return multiply_doubles(product.shape, a, b, sums);
  multiply_floats(product, a, b, sums);
}

}  // namespace warpbook::sim::tensor
