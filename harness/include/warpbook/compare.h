// Tolerances that come from error bounds, and a summary of where an output is wrong.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>

namespace warpbook {

// One float operation changes its exact result by at most this fraction.
inline constexpr double kRoundingError = 0x1p-24;

struct Near {
  double value = 0;
  double tolerance = 0;

  // For an element that is no part of the result, such as padding. It alone accepts a NaN.
  static Near anything() { return {NAN, HUGE_VAL}; }

  bool accepts(double got) const {
    return got == value || std::abs(got - value) <= tolerance ||
           (std::isnan(value) && std::isinf(tolerance));
  }
};

// The exact value of a float sum, with room for every order in which it could be added up.
class Sum {
 public:
  void add(double term) {
    value_ += term;
    (term < 0 ? negative_ : positive_) += std::abs(term);
    whole_ = whole_ && std::abs(term) <= kLargestExact && term == static_cast<int>(term);
    ++terms_;
  }

  // No tolerance at all if the terms are whole numbers whose partial sums all fit in a float.
  Near near() const;

 private:
  static constexpr double kLargestExact = 0x1p24;

  double value_ = 0;
  double positive_ = 0;
  double negative_ = 0;
  std::size_t terms_ = 0;
  bool whole_ = true;
};

// The dot product of two arrays of one length, summed in any order.
Near near_dot(std::span<const float> a, std::span<const float> b);

// Collects the wrong elements of one output, in ascending order.
class Mismatches {
 public:
  explicit Mismatches(std::size_t total) : total_(total) {}

  void add(std::size_t index, double got, Near expected, bool unwritten);
  // For an element that no sampled block wrote.
  void pass_over() { ++passed_over_; }

  std::size_t total() const { return total_; }
  std::size_t compared() const { return total_ - passed_over_; }
  std::size_t count() const { return count_; }
  std::size_t unwritten() const { return unwritten_; }
  std::size_t first() const { return first_; }
  std::size_t last() const { return last_; }
  double first_got() const { return first_got_; }
  Near first_expected() const { return first_expected_; }

  struct Pattern {
    std::string name;  // single, all, head, tail, range, stride, gaps or scattered.
    std::size_t stride = 0;
  };
  Pattern pattern() const;

 private:
  // Whether ascending indices are evenly spaced.
  struct Spacing {
    void add(std::size_t index);

    std::size_t count = 0, previous = 0, step = 0;
    bool even = true;
  };

  std::size_t total_;
  std::size_t count_ = 0, unwritten_ = 0, passed_over_ = 0, first_ = 0, last_ = 0;
  double first_got_ = 0;
  Near first_expected_;
  Spacing wrong_, right_between_;
};

}  // namespace warpbook
