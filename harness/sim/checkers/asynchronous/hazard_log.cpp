#include "sim/checkers/asynchronous/hazard_log.h"

#include "sim/checkers/race_log.h"

namespace warpbook::sim::races {
namespace {

constexpr std::size_t kMostHazardCases = 512;

std::uint32_t thread_in_block(const LaunchInfo& launch, const Mark& mark) {
  return mark.thread % ((launch.block.count() + kWarpSize - 1) / kWarpSize * kWarpSize);
}

const char* role_of_mark(const LaunchInfo& launch, const Mark& mark) {
  const InstructionInfo& info = launch.instructions[mark.pc()];
  if (info.async && info.async->action != AsyncForm::Action::kIssue) {
    if (info.async->action == AsyncForm::Action::kInit) return "init";
    return mark.is(Mark::kWrites) ? "invalidation" : "mbarrier";
  }
  if (info.is(AccessKind::kAtomic)) return "atomic";
  return mark.is(Mark::kWrites) ? "write" : "read";
}

// How the program would wait for that work, or "" if the access is a thread's own.
const char* queue_of_mark(const LaunchInfo& launch, const Mark& mark) {
  constexpr std::array kNames = {"copy", "bulk", "matrix", "mbarrier"};
  if (!mark.is(Mark::kAsync)) return "";
  return kNames.at(static_cast<std::size_t>(launch.instructions[mark.pc()].async->queue));
}

FindingType type_of_incident(const LaunchInfo& launch, const Incident& incident) {
  using enum FindingType;
  switch (incident.hazard) {
    case Hazard::kBeforeInit:
      return kRaceMbarrierInit;
    case Hazard::kInFlight:
      return kRaceCopyInFlight;
    case Hazard::kPhaseAhead:
      return kRaceMbarrierPhase;
    case Hazard::kRefilled:
      return kRaceStageRefilled;
    case Hazard::kSourceInUse:
      return kRaceSourceInUse;
    case Hazard::kNoProxyFence:
      return kRaceNoProxyFence;
    case Hazard::kCopyWithoutProxyFence:
      return kRaceCopyWithoutProxyFence;
    case Hazard::kBlockExited:
      return kRaceBlockExited;
    case Hazard::kBlockNotStarted:
      return kRaceBlockNotStarted;
    case Hazard::kExitDuringStore:
      return kRaceExitDuringStore;
    case Hazard::kSameValue:
      return kRaceSameValue;
    case Hazard::kUnordered:
      break;
  }
  if (launch.instructions[incident.second->mark.pc()].is(AccessKind::kAtomic)) {
    return kRaceAtomicPlain;
  }
  return incident.first.mark.is(Mark::kWrites) ? kRaceWriteWrite : kRaceReadWrite;
}

void describe_pair(const LaunchInfo& launch, const Incident& incident, Finding& finding) {
  const Party &first = incident.first, &second = *incident.second;
  const bool same_block = first.block == second.block;
  const bool same_warp = first.mark.thread / kWarpSize == second.mark.thread / kWarpSize;
  finding.facts.set(fact::kBetween, !same_block ? "blocks" : same_warp ? "lanes" : "warps");
  finding.facts.set(fact::kSecond, queue_of_mark(launch, second.mark));
  if (incident.issuer_waited) finding.facts.set(fact::kIssuerWaited);
  if (finding.type == FindingType::kRaceReadWrite &&
      overwrites(launch, first.mark.pc(), second.mark.pc(), same_block)) {
    finding.facts.set(fact::kOverwrites);
  }
}

Finding finding_of_incident(const LaunchInfo& launch, const Incident& incident) {
  Finding finding(type_of_incident(launch, incident));
  for (const std::optional<Party>& party : {std::optional(incident.first), incident.second}) {
    if (!party) continue;
    const DeviceSite* lines = launch.instructions[party->mark.pc()].site;
    finding.sites.push_back({role_of_mark(launch, party->mark),
                             lines != nullptr ? *lines : DeviceSite{},
                             {},
                             unflatten(party->block, launch.grid),
                             unflatten(thread_in_block(launch, party->mark), launch.block)});
  }
  if (incident.second) describe_pair(launch, incident, finding);
  describe_buffer(launch, incident.allocation, incident.offset, finding);
  finding.facts.set(fact::kKernel, launch.kernel);
  finding.facts.set(fact::kFirst, queue_of_mark(launch, incident.first.mark));
  finding.facts.set(fact::kBlockX, launch.block.x);
  finding.facts.set(fact::kBlockY, launch.block.y);
  if (incident.allocation == nullptr && launch.cluster.count() > 1) {
    finding.facts.set(fact::kRank, incident.owner);
  }
  const std::optional<MemoryForm>& form = launch.instructions[incident.first.mark.pc()].memory;
  if (form) finding.facts.set(fact::kAccessBytes, form->element_bytes * form->elements);
  return finding;
}

// A plain load just before an atomic that looks again, as at the head of a compare-and-swap loop.
bool is_guess(const LaunchInfo& launch, const Incident& incident) {
  using enum AtomicOperation;
  constexpr std::uint32_t kNear = 32;
  if (incident.hazard != Hazard::kUnordered || incident.first.mark.is(Mark::kWrites)) return false;
  const std::uint32_t pc = incident.second->mark.pc();
  const AtomicOperation atomic = launch.instructions[pc].memory.value_or(MemoryForm{}).atomic;
  return (atomic == kCompareAndSwap || atomic == kMin || atomic == kMax || atomic == kOr) &&
         pc - incident.first.mark.pc() < kNear;
}

}  // namespace

void HazardLog::add(const Incident& incident) {
  const std::tuple key(incident.hazard, incident.first.mark.pc(),
                       incident.second ? incident.second->mark.pc() : 0);
  auto found = cases_.find(key);
  if (found == cases_.end()) {
    // A case that says more takes the place of the one that says least.
    if (cases_.size() == kMostHazardCases) {
      if (std::get<Hazard>(cases_.rbegin()->first) <= incident.hazard) return;
      cases_.erase(std::prev(cases_.end()));
    }
    found = cases_.emplace(key, Case{incident}).first;
  }
  if (incident.issuer_waited && !found->second.incident.issuer_waited) {
    found->second.incident = incident;
  }
  ++found->second.count;
}

bool HazardLog::is_redundant(const Incident& incident) const {
  const auto involves = [](const Incident& each, const Party& party) {
    return each.first.mark.pc() == party.mark.pc() ||
           (each.second && each.second->mark.pc() == party.mark.pc());
  };
  const auto rank_of = [](const Incident& each) {
    // One early use of a barrier stands for all, and so does one of the stores that fill a tile.
    std::uint32_t use = 0;
    if (each.hazard == Hazard::kBeforeInit) use = each.first.mark.pc();
    if (each.hazard == Hazard::kSourceInUse || each.hazard == Hazard::kNoProxyFence) {
      use = each.second->mark.pc();
    }
    return std::tuple(each.hazard, each.first.mark.is(Mark::kWrites), use);
  };
  return std::ranges::any_of(cases_, [&](const auto& entry) {
    const Incident& other = entry.second.incident;
    if (rank_of(other) >= rank_of(incident)) return false;
    // A wait in the wrong phase is best shown by the data that it lets through.
    if (incident.hazard == Hazard::kPhaseAhead) return true;
    return involves(other, incident.first) ||
           (incident.second && involves(other, *incident.second));
  });
}

void HazardLog::report(const LaunchInfo& launch, FindingLog& findings) {
  for (const auto& [key, entry] : cases_) {
    if (is_redundant(entry.incident)) continue;
    Finding finding = finding_of_incident(launch, entry.incident);
    if (is_guess(launch, entry.incident)) {
      finding = Finding(FindingType::kRacePlainGuess, finding.sites, finding.facts);
    }
    finding.count = entry.count;
    findings.add(std::move(finding));
  }
  cases_.clear();
}

}  // namespace warpbook::sim::races
