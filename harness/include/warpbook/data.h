// Problem sizes and seeded inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace warpbook {

// Written 257, 37x19 or 5x4x3 in a manifest.
struct Size {
  Size(int x = 1) : x(x) {}  // NOLINT(google-explicit-constructor): lists read {1, 31, {37, 19}}.
  Size(int x, int y) : x(x), y(y), dimensions(2) {}
  Size(int x, int y, int z) : x(x), y(y), z(z), dimensions(3) {}
  static Size parse(const std::string& text);

  std::size_t count() const { return static_cast<std::size_t>(x) * y * z; }
  std::string label() const;

  int x = 1, y = 1, z = 1;
  int dimensions = 1;
};

enum class Data {
  kRandom,
  kSkewed,    // Mostly one value, or spread over many magnitudes.
  kConstant,  // One value throughout, never zero.
  kExact,     // Floats are small whole numbers, never zero, so that sums have no rounding error.
};

std::string label(Data data);

// The same seed gives the same values on every machine.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits();
  int integer(int lowest, int highest);  // Both ends included.
  float real(float lowest, float highest);

  // Between -1 and 1; -2, -1, 1 or 2 for kExact.
  std::vector<float> floats(std::size_t count, Data data = Data::kRandom);
  // Of either sign, with magnitudes spread evenly from 2^-doublings to 2^doublings.
  std::vector<float> wide_floats(std::size_t count, int doublings);
  std::vector<int> integers(std::size_t count, int lowest, int highest, Data data = Data::kRandom);
  std::vector<std::uint8_t> bytes(std::size_t count, Data data = Data::kRandom);
  // Drawn from `different` values that are spread over all 32 bits, and are never zero.
  std::vector<unsigned> keys(std::size_t count, int different, Data data = Data::kRandom);
  std::vector<int> permutation(int count);

 private:
  std::uint64_t state_;
};

// Where to put the one value that decides a result, such as a maximum, in an array of this length:
// at both ends, in each lane, in each run of 32 among the first 4096, on both sides of each power
// of two, and spread over the rest. Ascending, and fewer than 200.
std::vector<int> telling_places(int length);

}  // namespace warpbook
