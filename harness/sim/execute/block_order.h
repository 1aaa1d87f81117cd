// Which block of a grid starts next.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace warpbook::sim::engine {

// A hash that gives no two values the same result.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ value >> 32) * 0x9e3779b97f4a7c15U;
  value = (value ^ value >> 29) * 0xd6e8feb86659fd93U;
  return value ^ value >> 32;
}

// A GPU starts blocks in roughly ascending order, and scans across blocks depend on that. So the
// seed shuffles them only among neighbours, fewer than can be resident together.
class BlockOrder {
 public:
  BlockOrder(std::uint64_t blocks, std::uint64_t seed, bool reversed = false)
      : blocks_(blocks), seed_(seed), reversed_(reversed) {}

  std::optional<std::uint64_t> next();
  std::uint64_t started() const { return started_; }
  bool is_sampling() const { return sampling_; }

  // From now on, only about `wanted` more: stretches of neighbours, spread over what is left.
  void sample(std::uint64_t wanted);
  // Back to all the blocks that have not started, from the lowest up.
  void stop_sampling() { sampling_ = false; }

 private:
  struct Stretch {
    std::uint64_t begin;
    std::uint64_t next;
    std::uint64_t end;
  };

  std::uint64_t block_at(std::uint64_t place) const;

  std::uint64_t blocks_;
  std::uint64_t seed_;
  bool reversed_;
  std::uint64_t place_ = 0;
  std::uint64_t started_ = 0;
  bool sampling_ = false;
  std::vector<Stretch> stretches_;
  std::size_t stretch_ = 0;
};

}  // namespace warpbook::sim::engine
