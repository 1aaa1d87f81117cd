#include "sim/libraries/fourier.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>
#include <utility>
#include <vector>

namespace warpbook::sim::libraries {
namespace {

using Complex = std::complex<double>;
using Signal = std::vector<Complex>;

// The standard product also mends infinities, which makes it several times slower.
Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Complex root_of_unity(std::size_t power, std::size_t order, int sign) {
  const double turns = static_cast<double>(power % order) / static_cast<double>(order);
  return std::polar(1.0, sign * 2 * std::numbers::pi * turns);
}

// Cooley and Tukey's method for a power of two. Any other length becomes a convolution of such a
// length, by Bluestein's.
class LineTransform {
 public:
  LineTransform(std::size_t length, int sign)
      : length_(length), line_(std::has_single_bit(length) ? length : std::bit_ceil(2 * length)) {
    const std::size_t padded = line_.size();
    for (std::size_t k = 0; k < padded / 2; ++k) roots_.push_back(root_of_unity(k, padded, sign));
    if (padded == length) return;
    filter_.resize(padded);
    for (std::size_t k = 0; k < length; ++k) {
      chirp_.push_back(root_of_unity(k * k, 2 * length, sign));
      filter_[k] = filter_[(padded - k) % padded] =
          std::conj(chirp_[k]) / static_cast<double>(padded);
    }
    run_butterflies(filter_);
  }

  void apply(Complex* first, std::size_t stride) {
    for (std::size_t k = 0; k < length_; ++k) line_[k] = first[k * stride];
    if (chirp_.empty()) {
      run_butterflies(line_);
    } else {
      convolve_with_chirp();
    }
    for (std::size_t k = 0; k < length_; ++k) first[k * stride] = line_[k];
  }

 private:
  void run_butterflies(Signal& values) const {
    const std::size_t count = values.size();
    for (std::size_t at = 1, reversed = 0; at < count; ++at) {
      for (std::size_t bit = count / 2; ((reversed ^= bit) & bit) == 0; bit /= 2) continue;
      if (at < reversed) std::swap(values[at], values[reversed]);
    }
    for (std::size_t half = 1, step = count / 2; half < count; half *= 2, step /= 2) {
      for (std::size_t group = 0; group < count; group += 2 * half) {
        for (std::size_t k = 0; k < half; ++k) {
          const Complex odd = times(values[group + half + k], roots_[k * step]);
          values[group + half + k] = values[group + k] - odd;
          values[group + k] += odd;
        }
      }
    }
  }

  // The transform back is the same transform, between two conjugations.
  void convolve_with_chirp() {
    for (std::size_t k = 0; k < line_.size(); ++k) {
      line_[k] = k < length_ ? times(line_[k], chirp_[k]) : 0;
    }
    run_butterflies(line_);
    for (std::size_t k = 0; k < line_.size(); ++k)
      line_[k] = std::conj(times(line_[k], filter_[k]));
    run_butterflies(line_);
    for (std::size_t k = 0; k < length_; ++k) line_[k] = times(std::conj(line_[k]), chirp_[k]);
  }

  std::size_t length_;
  Signal line_, roots_, chirp_, filter_;
};

// Past the end of a short row, a real signal's spectrum mirrors what is stored.
Complex load(const Array& input, std::int64_t width, std::int64_t i, std::int64_t j, std::int64_t k,
             std::int64_t batch) {
  if (i >= input.count(0)) {
    const auto mirror = [&](std::int64_t at, int axis) {
      return at == 0 ? 0 : input.count(axis) - at;
    };
    return std::conj(load(input, width, width - i, mirror(j, 1), mirror(k, 2), batch));
  }
  const NumberType& type = input.layout.type;
  const std::byte* const element = input.at(i, j, k, batch);
  return {type.load(element), input.layout.is_complex ? type.load(element + type.bytes) : 0};
}

template <typename Visit>
void for_each_point(std::int64_t width, const Array& array, const Visit& visit) {
  for (std::int64_t k = 0; k < array.count(2); ++k) {
    for (std::int64_t j = 0; j < array.count(1); ++j) {
      for (std::int64_t i = 0; i < width; ++i) visit(i, j, k);
    }
  }
}

}  // namespace

void transform(const Array& input, const Array& output, int sign) {
  const std::int64_t width = std::max(input.count(0), output.count(0)), height = input.count(1);
  const std::array<std::int64_t, 3> lengths = {width, height, input.count(2)};
  std::vector<LineTransform> along;
  along.reserve(lengths.size());
  for (const std::int64_t length : lengths) along.emplace_back(length, sign);
  Signal signal(width * height * lengths[2]);
  const NumberType& type = output.layout.type;

  for (std::int64_t batch = 0; batch < input.count(Layout::kBatch); ++batch) {
    for_each_point(width, input, [&](std::int64_t i, std::int64_t j, std::int64_t k) {
      signal[(k * height + j) * width + i] = load(input, width, i, j, k, batch);
    });
    for (std::size_t axis = 0, stride = 1; axis < 3; stride *= lengths[axis++]) {
      if (lengths[axis] == 1) continue;
      for (std::size_t slab = 0; slab < signal.size(); slab += stride * lengths[axis]) {
        for (std::size_t at = 0; at < stride; ++at) along[axis].apply(&signal[slab + at], stride);
      }
    }
    for_each_point(output.count(0), output, [&](std::int64_t i, std::int64_t j, std::int64_t k) {
      const Complex value = signal[(k * height + j) * width + i];
      std::byte* const element = output.at(i, j, k, batch);
      type.store(element, value.real());
      if (output.layout.is_complex) type.store(element + type.bytes, value.imag());
    });
  }
}

}  // namespace warpbook::sim::libraries
