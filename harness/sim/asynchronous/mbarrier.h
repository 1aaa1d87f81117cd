// Mbarriers. Their state is kept beside shared memory, since programs may not look at its bits.
//
// Whatever uses one first waits for its init. So a use that is not ordered after the init becomes
// a race with both lines under every schedule, and one that has no init at all a deadlock.
#pragma once

#include "sim/asynchronous/operands.h"
#include "sim/execute/waits.h"

namespace warpbook::sim::engine {

// An Op's `operands.mode`. Its sources are the barrier's address, a count of arrivals, and bytes.
struct ArrivalForm {
  static constexpr std::uint32_t kDrops = 1;  // Later phases expect fewer.
  static constexpr std::uint32_t kMustNotComplete = 2;
  static constexpr std::uint32_t kRelaxed = 4;
  static constexpr std::uint32_t kCompletesBytes = 8;  // Otherwise it expects them.
  static constexpr std::uint32_t kAfterCopies = 16;    // cp.async.mbarrier.arrive
  static constexpr std::uint32_t kMayBeRemote = 32;
};
extern const WaitForm kArriveAtMbarrier;
// Sources: the address, and a parity if the mode is 1, or else an arrival's state.
extern const WaitForm kTestMbarrier;
OpBody init_mbarrier;  // Sources: the address, and the count.
OpBody invalidate_mbarrier;

// For the copies whose bytes an mbarrier counts.
Location locate_mbarrier(const Issuer& issuer, std::uint64_t address, Within within);
BarrierAddress address_of_mbarrier(const Location& barrier);
bool is_initialised(const Location& barrier);
Deadlock explain_missing_init(const Issuer& issuer, const Location& barrier);
void complete_bytes(const Issuer& issuer, const Location& barrier, std::uint32_t bytes);

}  // namespace warpbook::sim::engine
