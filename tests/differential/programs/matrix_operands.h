// Matrices that probe a tensor core. Every four trials have elements of another kind.
#pragma once

#include "operands.h"

enum Position { kA, kB, kC };

enum class Kind {
  kOrdinary,
  kWhole,       // Small whole numbers, whose sums are exact.
  kSpread,      // Far apart in size, so that alignment drops bits.
  kUnderflow,   // Products near the smallest numbers of the sum's type.
  kSubnormal,   // A subnormal factor times a large one.
  kMostlyZero,  // Zeros of both signs, among numbers of any size.
  kOverflow,
  kSpecial,  // With a few infinities, NaNs and other edge values.
};

inline Kind kind_of_trial(int trial) { return static_cast<Kind>(trial / 4 % 8); }

inline Bits matrix_float(const FloatLayout& layout, Position position, int trial, Random& random) {
  const Bits sign = random.below(2) * layout.sign();
  const Bits fraction = random.below(1ULL << layout.fraction_bits);
  const auto near = [&](int exponent, int spread) {
    const int offset = static_cast<int>(random.below(2 * spread + 1)) - spread;
    return sign | layout.power_of_two(exponent + offset) | fraction;
  };
  const int top = layout.bias();
  const bool is_sum = position == kC;
  const int turn = trial % 4;
  switch (kind_of_trial(trial)) {
    case Kind::kWhole:
      return near(1, 1) >> layout.fraction_bits << layout.fraction_bits;
    case Kind::kSpread:
      return near(0, is_sum ? 14 : 7);
    case Kind::kUnderflow:
      if (is_sum) return turn % 2 == 0 ? sign : near(-top, 2);
      return near(-top / 2 - 2 - 3 * turn, 3);
    case Kind::kSubnormal:
      if (is_sum) return turn % 2 == 0 ? sign : near(-8, 6);
      return position == kA ? sign | fraction >> random.below(layout.fraction_bits)
                            : near(top - 4, 3);
    case Kind::kMostlyZero:
      if (turn == 0) return position == kA ? layout.sign() : is_sum ? sign : fraction;
      return random.below(4) != 0 ? sign : near(0, turn == 1 ? top : 14);
    case Kind::kOverflow:
      return is_sum ? near(top - 1, 1) : near(top / 2 - 2 + turn, 1);
    case Kind::kSpecial:
      if (random.below(8 << turn) != 0) return near(0, 2);
      return layout.edges()[random.below(layout.edges().size())];
    default:
      return near(0, 2);
  }
}

// In the later trials, sums start close enough to the ends of their range to pass them.
inline Bits matrix_integer(Position position, int trial, Random& random) {
  if (position != kC || trial < 8) return random.bits();
  return (1ULL << 31) + random.below(1 << 17) - (1 << 16);
}

// `type` is a PTX type.
inline std::vector<unsigned> matrix_words(std::string_view type, Position position, int trials,
                                          int bytes_per_trial) {
  Random random(position + 1);
  const bool is_float = type.find('f') != type.npos;
  const int size = type == "f64" ? 8 : type.find("16") != type.npos ? 2 : 4;
  const FloatLayout layout = type == "bf16" ? FloatLayout{8, 7}
                             : size == 2    ? FloatLayout{5, 10}
                             : size == 4    ? FloatLayout{8, 23}
                                            : FloatLayout{11, 52};
  std::vector<unsigned> words(trials * bytes_per_trial / 4 + 1);  // Never empty.
  for (int at = 0; at < trials * bytes_per_trial; at += size) {
    const int trial = at / bytes_per_trial;
    const Bits bits = is_float ? matrix_float(layout, position, trial, random)
                               : matrix_integer(position, trial, random);
    std::memcpy(reinterpret_cast<char*>(words.data()) + at, &bits, size);
  }
  return words;
}

// Two wgmma descriptors for each trial, whose starts count from the tile. The swizzles take turns.
inline std::vector<Bits> matrix_descriptors(int trials, bool odd) {
  Random random(4);
  std::vector<Bits> descriptors;
  for (int i = 0; i < 2 * trials; ++i) {
    const Bits swizzle = (i / 2 + i % 2 * (i / 8)) % 4;
    const Bits row_bytes = swizzle == 0 ? 32 : 256 >> swizzle;
    const auto stride = [&] { return odd ? 16 * random.below(65) : 256 * (1 + random.below(4)); };
    const Bits start = 1024 * random.below(3);
    const Bits within = odd ? 16 * random.below(64) : 32 * random.below(row_bytes / 32);
    const Bits leading = stride();
    const Bits striding = stride();
    const Bits base_offset = odd && i >= trials ? random.below(8) : 0;
    descriptors.push_back((start + within) >> 4 | leading >> 4 << 16 | striding >> 4 << 32 |
                          base_offset << 49 | swizzle << 62);
  }
  return descriptors;
}
