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

Dim3 unflatten(std::uint64_t index, Dim3 extent);
// Whether the write is meant to follow the read. With a barrier between the two in the code, they
// can only have met across the end of a loop, which turns their order round.
bool overwrites(const LaunchInfo& launch, std::uint32_t read, std::uint32_t write, bool same_block);
// Adds the facts that name byte `at` of an allocation or, if that is null, of shared memory.
void describe_buffer(const LaunchInfo& launch, const Allocation* allocation, std::uint64_t at,
                     Finding& finding);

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
