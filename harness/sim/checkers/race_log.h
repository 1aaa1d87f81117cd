// The races of one launch: one case for each pair of instructions, and a count of the rest.
#pragma once

#include "sim/checkers/access_sites.h"
#include "sim/checkers/stamp.h"
#include "sim/core/finding.h"

namespace warpbook::sim::races {

// Why a pair of accesses is worth reporting.
enum class Cause : std::uint8_t {
  kUnordered,
  kUnreleased,
  kNarrowRelease,
  kUnacquiredLock,
  kStaleReadOnly,
  // From here on, only notes.
  kSameValue,
  kUnacquiredFlag,
  kVolatileFlag,
  kPlainGuess,
  kPlainUnlock,
  kReadOnlyOverwritten,
};

struct Race {
  Stamp earlier;
  Stamp later;
  const Allocation* allocation;  // Null for shared memory.
  std::uint64_t offset;
  Cause cause;
  std::uint32_t signal_pc = 0;  // See Order.

  bool is_note() const { return cause >= Cause::kSameValue; }
};

class RaceLog {
 public:
  void add(const Race& race);
  // Moves the launch's races into `findings`.
  void report(const LaunchInfo& launch, const AccessSites& sites, FindingLog& findings);

 private:
  struct Case {
    Race race;
    std::uint64_t count = 0;
  };

  bool is_redundant(const Race& race, const AccessSites& sites) const;

  std::map<std::uint64_t, Case> cases_;
};

}  // namespace warpbook::sim::races
