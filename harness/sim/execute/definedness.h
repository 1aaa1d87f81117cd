// Which bits of which registers are undefined, and where each came from. A register that holds such
// bits is tainted.
//
// Undefined values may be copied, masked and even computed with, as long as nothing comes of it.
// They are reported where they take effect: in a branch, an address, an atomic or a printf, or
// when something computed from them is stored to global memory.
#pragma once

#include <memory>
#include <unordered_map>

#include "sim/core/observer.h"
#include "sim/decode/program.h"

namespace warpbook::sim::engine {

struct Warp;

// Where an undefined value came from.
struct Taint {
  enum class Cause : std::uint8_t { kMemory, kVariable, kLaneOutsideMask, kLaneGone };
  Cause cause = Cause::kVariable;
  bool computed = false;  // It is no longer a mere copy.
  MemorySpace space = MemorySpace::kGlobal;
  std::uint16_t thread = 0;
  std::uint32_t pc = kNone;
  std::uint64_t detail = 0;  // The offset in memory; or a shuffle's mask << 32 | its source lane.
  const Allocation* allocation = nullptr;
};

// Of the undefined bytes that were stored to shared and local memory, by taint_key().
using MemoryTaints = std::unordered_map<std::uint64_t, Taint>;

constexpr std::uint64_t taint_key(MemorySpace space, std::uint64_t thread, std::uint64_t offset) {
  return space == MemorySpace::kLocal ? (thread + 1) << 32 | offset : offset;
}

class RegisterShadow {
 public:
  // While this is false, which is nearly always, no operation needs to look further.
  bool any() const { return tainted_registers_ != 0; }
  // Keeps any() true while a wgmma is in flight, so that each Op comes to run_with_shadow().
  void hold(bool is_held) {
    tainted_registers_ = (tainted_registers_ & ~kHeld) | (is_held ? kHeld : 0);
  }
  bool is_held() const { return (tainted_registers_ & kHeld) != 0; }

  LaneMask lanes(const Register& reg) const {
    const std::size_t slot = reg.at / kSlotBytes;
    return slot < lanes_.size() ? lanes_[slot] : 0;
  }
  // The undefined ones, among the `reg.bits` that the instruction looks at.
  std::uint64_t bits(const Register& reg, int lane) const;
  const Taint& taint(const Register& reg, int lane) const;

  void set(const Register& reg, int lane, std::uint64_t bits, const Taint& taint);
  void clear(const Register& reg, LaneMask lanes);
  void reset();

 private:
  struct Detail {
    Lanes<std::uint64_t> bits;
    Lanes<Taint> taints;
  };

  static constexpr std::uint32_t kHeld = 1U << 31;

  std::uint32_t tainted_registers_ = 0;  // Their number, and kHeld.
  std::vector<LaneMask> lanes_;          // By slot.
  std::vector<std::unique_ptr<Detail>> details_;
};

// Runs an Op while some register is tainted, and passes its sources' taint on to its results.
void run_with_shadow(Warp& warp, const Op& op, LaneMask lanes);

// `use` is "branch", "address", "store", "atomic", "argument" or "synchronisation".
void report_use(Warp& warp, int lane, std::uint32_t pc, const Taint& taint, const char* use);
// Reports the lanes in which `reg` is undefined, and counts it as defined from then on.
void require_defined(Warp& warp, const Register& reg, LaneMask lanes, std::uint32_t pc,
                     const char* use);

}  // namespace warpbook::sim::engine
