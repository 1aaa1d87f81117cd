#include "sim/libraries/product.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace warpbook::sim::libraries {
namespace {

// A tile's operands stay in the cache, and a patch's sums in registers.
constexpr std::int64_t kTile = 256;
constexpr std::int64_t kPatch = 4;

using Lanes = double __attribute__((vector_size(kPatch * sizeof(double))));
struct Strip {
  Lanes values = {};
};

struct Range {
  std::int64_t begin = 0;
  std::int64_t count = 0;
  std::int64_t patches() const { return (count + kPatch - 1) / kPatch; }
};

Range tile_at(std::int64_t begin, std::int64_t length) {
  return {begin, std::min(kTile, length - begin)};
}

// For each patch of rows in turn, a strip for each column. Rows past the end are zeros.
void pack(const Array& matrix, std::int64_t batch, Range rows, Range columns,
          std::vector<Strip>& strips) {
  strips.assign(rows.patches() * columns.count, {});
  for (std::int64_t row = 0; row < rows.count; ++row) {
    for (std::int64_t column = 0; column < columns.count; ++column) {
      strips[row / kPatch * columns.count + column].values[row % kPatch] =
          matrix.layout.type.load(matrix.at(rows.begin + row, columns.begin + column, 0, batch));
    }
  }
}

// `sums` has a strip for each column of the patch.
void add_patch(const Strip* a, const Strip* b, std::int64_t depth, Strip* sums) {
  Lanes own[kPatch] = {};
  for (std::int64_t step = 0; step < depth; ++step) {
#pragma GCC unroll 4
    for (int column = 0; column < kPatch; ++column) {
      own[column] += a[step].values * b[step].values[column];
    }
  }
  for (int column = 0; column < kPatch; ++column) sums[column].values += own[column];
}

class TiledProduct {
 public:
  TiledProduct(double alpha, const Array& a, const Array& b, double beta, const Array& c)
      : alpha_(alpha), beta_(beta), a_(a), b_transposed_(b), c_(c) {
    std::swap(b_transposed_.layout.axes[0], b_transposed_.layout.axes[1]);
  }

  void compute_tile(std::int64_t batch, Range rows, Range columns) {
    const std::int64_t width = columns.patches() * kPatch;
    sums_.assign(rows.patches() * width, {});
    for (std::int64_t done = 0; alpha_ != 0 && done < a_.count(1); done += kTile) {
      const Range steps = tile_at(done, a_.count(1));
      pack(a_, batch, rows, steps, left_);
      pack(b_transposed_, batch, columns, steps, right_);
      for (std::int64_t i = 0; i < rows.patches(); ++i) {
        for (std::int64_t j = 0; j < columns.patches(); ++j) {
          add_patch(&left_[i * steps.count], &right_[j * steps.count], steps.count,
                    &sums_[i * width + j * kPatch]);
        }
      }
    }
    const NumberType& type = c_.layout.type;
    for (std::int64_t column = 0; column < columns.count; ++column) {
      for (std::int64_t row = 0; row < rows.count; ++row) {
        std::byte* const result = c_.at(rows.begin + row, columns.begin + column, 0, batch);
        const double term = alpha_ * sums_[row / kPatch * width + column].values[row % kPatch];
        type.store(result, beta_ == 0 ? term : term + beta_ * type.load(result));
      }
    }
  }

 private:
  double alpha_, beta_;
  Array a_, b_transposed_, c_;
  std::vector<Strip> left_, right_, sums_;
};

}  // namespace

void multiply(double alpha, const Array& a, const Array& b, double beta, const Array& c) {
  TiledProduct product(alpha, a, b, beta, c);
  for (std::int64_t batch = 0; batch < c.count(Layout::kBatch); ++batch) {
    for (std::int64_t column = 0; column < c.count(1); column += kTile) {
      for (std::int64_t row = 0; row < c.count(0); row += kTile) {
        product.compute_tile(batch, tile_at(row, c.count(0)), tile_at(column, c.count(1)));
      }
    }
  }
}

}  // namespace warpbook::sim::libraries
