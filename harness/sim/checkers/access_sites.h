// What each memory instruction is for, as far as races are concerned.
#pragma once

#include "sim/core/observer.h"

namespace warpbook::sim::races {

// `volatile` serves two ends. On a flag it is the classic way to signal; on data it orders nothing.
enum class Use : std::uint8_t {
  kRead,
  kVolatileRead,
  kPoll,  // An atomic load, a failed compare-and-swap, or a volatile load that is tested.
  kWrite,
  kVolatileWrite,
  kSignal,  // An atomic, or a volatile store after a fence.
};

inline bool is_write(Use use) { return use >= Use::kWrite; }

struct AccessSite {
  std::uint32_t pc = 0;
  Use use = Use::kRead;
  int width = 0;  // Bytes per lane.
  bool is_atomic = false;
  bool block_scope = false;
  bool acquires = false;    // The thread acts on what it read, so it is ordered after the writer.
  bool locks = false;       // A compare-and-swap or an exchange.
  bool is_cached = false;   // A plain load that may be served by the SM's own cache.
  bool checks_old = false;  // An atomic that is right even after a stale read of its word.
  bool is_guess = false;    // A load that was seen to be such a read.
};

class AccessSites {
 public:
  static constexpr std::uint32_t kNone = 0xffff;

  void reset(std::span<const InstructionInfo> instructions);

  // The site of this instruction. kNone once a launch has more sites than a stamp can name.
  std::uint32_t find(std::uint32_t pc, const WarpAccess& access) {
    const std::uint32_t known = by_pc_[pc].usual;
    return known != kNone ? known : add(pc, access);
  }
  // The same instruction in its other use: a store as a signal, a failed atomic as a poll.
  std::uint32_t variant_of(std::uint32_t site);

  bool has_block_scope() const { return has_block_scope_; }
  AccessSite& operator[](std::uint32_t site) { return sites_[site]; }
  const AccessSite& operator[](std::uint32_t site) const { return sites_[site]; }

 private:
  struct Entry {
    std::uint16_t usual = kNone;
    std::uint16_t variant = kNone;
  };

  std::uint32_t add(std::uint32_t pc, const WarpAccess& access);

  std::span<const InstructionInfo> instructions_;
  std::vector<Entry> by_pc_;
  std::vector<AccessSite> sites_;
  bool has_block_scope_ = false;
};

// Whether a pair of accesses to the same bytes needs an order. At least one of them is a write.
bool need_order(const AccessSite& a, const AccessSite& b, bool same_block);

}  // namespace warpbook::sim::races
