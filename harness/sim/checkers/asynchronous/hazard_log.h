// What the checker of asynchronous launches has found: a case for each pair of instructions.
#pragma once

#include "sim/checkers/asynchronous/cluster_order.h"
#include "sim/core/finding.h"

namespace warpbook::sim::races {

// One mistake shows in several ways. Those that come first here say most, and hide the others.
enum class Hazard : std::uint8_t {
  kBeforeInit,
  kInFlight,  // The destination of a copy is used before the wait.
  kPhaseAhead,
  kRefilled,     // A copy overwrites what is still being read.
  kSourceInUse,  // A thread overwrites what asynchronous work still reads.
  kUnordered,
  kNoProxyFence,
  kBlockExited,
  kBlockNotStarted,
  // From here on, only notes.
  kCopyWithoutProxyFence,
  kExitDuringStore,
  kSameValue,
};

// A mark, and the block that made it.
struct Party {
  Mark mark;
  std::uint64_t block;
};

struct Incident {
  Hazard hazard;
  Party first;  // The one to point at.
  std::optional<Party> second;
  const Allocation* allocation;  // Null for shared memory.
  std::uint64_t offset;
  int owner;                   // The rank of the block that has that shared memory.
  bool issuer_waited = false;  // kInFlight: but the other thread has no order with that wait.
};

class HazardLog {
 public:
  void add(const Incident& incident);
  // Moves the launch's cases into `findings`.
  void report(const LaunchInfo& launch, FindingLog& findings);

 private:
  struct Case {
    Incident incident;
    std::uint64_t count = 0;
  };

  bool is_redundant(const Incident& incident) const;

  std::map<std::tuple<Hazard, std::uint32_t, std::uint32_t>, Case> cases_;
};

}  // namespace warpbook::sim::races
