#include "warpbook/data.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace warpbook {
namespace {

float unit_interval(std::uint32_t bits) {
  return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24F;
}

int between(std::uint32_t bits, int lowest, int highest) {
  const auto span = static_cast<std::uint64_t>(std::int64_t{highest} - lowest + 1);
  return static_cast<int>(lowest + static_cast<std::int64_t>(bits * span >> 32));
}

// True for fifteen values in sixteen. It looks at bits that the two functions above hardly use.
bool mostly(std::uint32_t bits) { return (bits & 15) != 0; }

template <typename T, typename Make>
std::vector<T> generate(Random& random, std::size_t count, Make make) {
  std::vector<T> values(count + 1);
  Random local(random.bits());
  for (std::size_t i = 0; i < count; i += 2) {
    const std::uint64_t bits = local.bits();
    values[i] = static_cast<T>(make(static_cast<std::uint32_t>(bits)));
    values[i + 1] = static_cast<T>(make(static_cast<std::uint32_t>(bits >> 32)));
  }
  values.pop_back();
  return values;
}

template <typename T>
std::vector<T> whole_numbers(Random& random, std::size_t count, int lowest, int highest,
                             Data data) {
  int common = random.integer(lowest, highest);
  if (common == 0) common = highest != 0 ? highest : lowest;
  if (data == Data::kConstant) return std::vector<T>(count, static_cast<T>(common));
  const bool skewed = data == Data::kSkewed;
  return generate<T>(random, count, [=](std::uint32_t bits) {
    return skewed && mostly(bits) ? common : between(bits, lowest, highest);
  });
}

}  // namespace

Size Size::parse(const std::string& text) {
  std::vector<int> extents;
  const char* end = text.data() + text.size();
  for (const char* next = text.data(); extents.size() < 3;) {
    int extent = 0;
    const auto [stop, error] = std::from_chars(next, end, extent);
    if (error != std::errc() || extent < 0) break;
    extents.push_back(extent);
    if (stop == end) {
      if (extents.size() == 1) return {extents[0]};
      if (extents.size() == 2) return {extents[0], extents[1]};
      return {extents[0], extents[1], extents[2]};
    }
    if (*stop != 'x') break;
    next = stop + 1;
  }
  throw std::invalid_argument("'" + text + "' is not a size such as 257, 37x19 or 5x4x3");
}

std::string Size::label() const {
  if (dimensions == 1) return "n = " + std::to_string(x);
  const std::string plane = std::to_string(x) + "x" + std::to_string(y);
  return dimensions == 2 ? plane : plane + "x" + std::to_string(z);
}

std::string label(Data data) {
  switch (data) {
    case Data::kSkewed:
      return "skewed";
    case Data::kConstant:
      return "constant";
    case Data::kExact:
      return "whole numbers";
    case Data::kRandom:
      break;
  }
  return "random";
}

// SplitMix64. The standard library's distributions differ from one library to the next.
std::uint64_t Random::bits() {
  std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

int Random::integer(int lowest, int highest) {
  return between(static_cast<std::uint32_t>(bits()), lowest, highest);
}

float Random::real(float lowest, float highest) {
  return lowest + (highest - lowest) * unit_interval(static_cast<std::uint32_t>(bits()));
}

std::vector<float> Random::floats(std::size_t count, Data data) {
  const auto signed_unit = [](std::uint32_t bits) { return 2 * unit_interval(bits) - 1; };
  switch (data) {
    case Data::kConstant:
      return std::vector<float>(count, real(0.25F, 1));
    case Data::kSkewed:
      return generate<float>(*this, count, [=](std::uint32_t bits) {
        return signed_unit(bits) / static_cast<float>(1 << (bits & 15));
      });
    case Data::kExact:
      return generate<float>(*this, count, [](std::uint32_t bits) {
        return (1 + static_cast<int>(bits & 1)) * (static_cast<int>(bits & 2) - 1);
      });
    case Data::kRandom:
      break;
  }
  return generate<float>(*this, count, signed_unit);
}

std::vector<float> Random::wide_floats(std::size_t count, int doublings) {
  std::vector<float> values(count);
  for (float& value : values) {
    const float sign = bits() % 2 == 0 ? 1 : -1;
    const float mantissa = real(1, 2);
    value = std::ldexp(sign * mantissa, integer(-doublings, doublings - 1));
  }
  return values;
}

std::vector<int> Random::integers(std::size_t count, int lowest, int highest, Data data) {
  return whole_numbers<int>(*this, count, lowest, highest, data);
}

std::vector<std::uint8_t> Random::bytes(std::size_t count, Data data) {
  if (data == Data::kSkewed || data == Data::kConstant) {
    return whole_numbers<std::uint8_t>(*this, count, 0, 255, data);
  }
  std::vector<std::uint8_t> values(count + sizeof(std::uint64_t));
  for (std::size_t i = 0; i < count; i += sizeof(std::uint64_t)) {
    const std::uint64_t eight = bits();
    std::memcpy(&values[i], &eight, sizeof eight);
  }
  values.resize(count);
  return values;
}

std::vector<unsigned> Random::keys(std::size_t count, int different, Data data) {
  std::vector<unsigned> choices(different);
  for (unsigned& choice : choices) choice = std::max(1U, static_cast<unsigned>(bits()));
  std::vector<unsigned> values = whole_numbers<unsigned>(*this, count, 0, different - 1, data);
  for (unsigned& value : values) value = choices[value];
  return values;
}

std::vector<int> Random::permutation(int count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int i = count - 1; i > 0; --i) std::swap(order[i], order[integer(0, i)]);
  return order;
}

std::vector<int> telling_places(int length) {
  constexpr int kLanes = 32, kLongestVector = 4, kRuns = 128, kStretches = 8;
  std::vector<int> places(kRuns);
  for (int run = 0; run < kRuns; ++run) places[run] = run * kLanes + run % kLanes;
  for (int k = 0; k < kLongestVector; ++k) places.insert(places.end(), {k, length - 1 - k});
  for (std::int64_t power = kLanes; power < length; power *= 2) {
    places.insert(places.end(), {static_cast<int>(power - 1), static_cast<int>(power)});
  }
  for (int k = 1; k < kStretches; ++k) places.push_back(length / kStretches * k);
  std::erase_if(places, [=](int place) { return place < 0 || place >= length; });
  std::sort(places.begin(), places.end());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

}  // namespace warpbook
