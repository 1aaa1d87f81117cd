#include "warpbook/matrix_product.h"

#include <algorithm>
#include <numeric>

namespace warpbook {
namespace {

// A CPU would need seconds for a large product. So the rows of a large `a` are drawn at random
// from a few, and only those few rows of `c` have to be computed.
constexpr std::size_t kMostMultiplications = std::size_t{1} << 26;
constexpr int kDistinctRows = 13;

std::vector<Near> product_row(const float* a_row, const std::vector<float>& b, std::size_t n,
                              std::size_t k, bool exact) {
  // Every term passes through at most k roundings.
  const double roundings = exact ? 0 : static_cast<double>(k) * kRoundingError;
  const double error_per_magnitude = roundings / (1 - roundings);
  std::vector<Near> row(n);
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t column = 0; column < n; ++column) {
      const double term = static_cast<double>(a_row[i]) * b[i * n + column];
      row[column].value += term;
      row[column].tolerance += error_per_magnitude * std::abs(term);
    }
  }
  return row;
}

}  // namespace

void multiply_matrices(Trial& trial) {
  const Size size = trial.size();
  const std::size_t m = size.x, n = size.y, k = size.z;
  Random& random = trial.random();
  const bool large = size.count() > kMostMultiplications;
  const std::size_t distinct = large ? kDistinctRows : m;
  const std::vector<float> rows = random.floats(distinct * k, trial.data());
  std::vector<int> chosen = random.integers(m, 0, kDistinctRows - 1);
  if (!large) std::iota(chosen.begin(), chosen.end(), 0);
  std::vector<float> a(m * k);
  for (std::size_t row = 0; row < m; ++row) std::copy_n(&rows[chosen[row] * k], k, &a[row * k]);

  trial.input("a", std::move(a));
  const auto& b = trial.input("b", random.floats(k * n, trial.data()));
  trial.number("m", size.x);
  trial.number("n", size.y);
  trial.number("k", size.z);
  trial.needs_multiply_adds(static_cast<double>(size.count()));
  trial.layout("c", {size.y, size.x});
  trial.run();

  std::vector<std::vector<Near>> products(distinct);
  for (std::size_t row = 0; row < distinct; ++row) {
    products[row] = product_row(&rows[row * k], b, n, k, trial.data() == Data::kExact);
  }
  trial.expect_near("c", m * n, [&](std::size_t i) { return products[chosen[i / n]][i % n]; });
}

}  // namespace warpbook
