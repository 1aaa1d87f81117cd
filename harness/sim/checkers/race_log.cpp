#include "sim/checkers/race_log.h"

#include <algorithm>
#include <utility>

namespace warpbook::sim::races {
namespace {

// An unrolled loop can race at millions of pairs of instructions, all on the same two lines.
constexpr std::size_t kMostCases = 512;

Dim3 unflatten(std::uint64_t index, Dim3 extent) {
  return {static_cast<std::uint32_t>(index % extent.x),
          static_cast<std::uint32_t>(index / extent.x % extent.y),
          static_cast<std::uint32_t>(index / extent.x / extent.y)};
}

const char* role_of(const AccessSite& site) {
  if (site.is_atomic) return "atomic";
  return is_write(site.use) ? "write" : "read";
}

// Findings point at the read if there is one, and else at the plain write.
int rank_of(const AccessSite& site) { return site.is_atomic ? 2 : is_write(site.use) ? 1 : 0; }

FindingType type_of(const AccessSite& first, const AccessSite& second, bool same_value) {
  if (same_value) return FindingType::kRaceSameValue;
  if (second.is_atomic) {
    const bool plain = first.use == Use::kRead || first.use == Use::kWrite;
    return plain ? FindingType::kRaceAtomicPlain : FindingType::kRaceAtomicScope;
  }
  return is_write(first.use) ? FindingType::kRaceWriteWrite : FindingType::kRaceReadWrite;
}

constexpr std::array kDistances = {"lanes", "warps", "blocks"};

int distance_of(const Race& race) {
  if (race.earlier.block != race.later.block) return 2;
  return race.earlier.thread() / kWarpSize == race.later.thread() / kWarpSize ? 0 : 1;
}

// Whether the write is meant to follow the read. With a barrier between the two in the code, they
// can only have met across the end of a loop, which turns their order round.
bool overwrites(const LaunchInfo& launch, std::uint32_t read, std::uint32_t write,
                bool same_block) {
  const auto between = launch.instructions.subspan(std::min(read, write),
                                                   std::max(read, write) - std::min(read, write));
  const bool barrier = same_block && std::ranges::any_of(between, [](const InstructionInfo& info) {
                         return info.barrier.has_value();
                       });
  return (read < write) != barrier;
}

void describe_buffer(const Race& race, const LaunchInfo& launch, Finding& finding) {
  auto offset = static_cast<std::int64_t>(race.offset);
  finding.facts.set(fact::kSpace, race.allocation != nullptr ? "global" : "shared");
  if (const Allocation* allocation = race.allocation) {
    if (!allocation->name.empty()) finding.facts.set(fact::kBuffer, allocation->name);
    finding.facts.set(fact::kBufferBytes, allocation->size);
    if (!allocation->allocated_at.empty()) {
      finding.sites.push_back({"allocated", {}, allocation->allocated_at, {}, {}});
    }
  } else {
    const auto variable = std::ranges::find_if(launch.shared_variables, [&](const auto& entry) {
      return race.offset >= entry.offset && race.offset < entry.offset + entry.size;
    });
    if (variable != launch.shared_variables.end()) {
      finding.facts.set(fact::kBuffer, variable->name);
      finding.facts.set(fact::kBufferBytes, variable->size);
      offset -= variable->offset;
    }
  }
  finding.facts.set(fact::kOffset, offset);
}

Finding finding_of(const Race& race, const LaunchInfo& launch, const AccessSites& sites) {
  Stamp first = race.later;
  Stamp second = race.earlier;
  const auto order = [&](const Stamp& stamp) {
    return std::pair(rank_of(sites[stamp.site()]), ~sites[stamp.site()].pc);
  };
  if (order(second) < order(first)) std::swap(first, second);

  Finding finding(type_of(sites[first.site()], sites[second.site()], race.same_value));
  for (const Stamp& stamp : {first, second}) {
    const DeviceSite* lines = launch.instructions[sites[stamp.site()].pc].site;
    finding.sites.push_back({role_of(sites[stamp.site()]),
                             lines != nullptr ? *lines : DeviceSite{},
                             {},
                             unflatten(stamp.block, launch.grid),
                             unflatten(stamp.thread(), launch.block)});
  }
  describe_buffer(race, launch, finding);
  finding.facts.set(fact::kKernel, launch.kernel);
  finding.facts.set(fact::kBetween, kDistances[distance_of(race)]);
  finding.facts.set(fact::kAccessBytes, sites[first.site()].width);
  finding.facts.set(fact::kBlockX, launch.block.x);
  finding.facts.set(fact::kBlockY, launch.block.y);
  if (finding.type == FindingType::kRaceReadWrite &&
      overwrites(launch, sites[first.site()].pc, sites[second.site()].pc,
                 first.block == second.block)) {
    finding.facts.set(fact::kOverwrites);
  }
  const Use use = sites[first.site()].use;
  if (use == Use::kVolatileRead || use == Use::kVolatileWrite) finding.facts.set(fact::kVolatile);
  return finding;
}

}  // namespace

void RaceLog::add(const Race& race) {
  const std::uint64_t a = race.earlier.site();
  const std::uint64_t b = race.later.site();
  const std::uint64_t key =
      std::uint64_t{race.same_value} << 32 | std::min(a, b) << 16 | std::max(a, b);
  auto found = cases_.find(key);
  if (found == cases_.end()) {
    // Notes must not take the last places from races.
    if (cases_.size() >= (race.same_value ? kMostCases / 2 : kMostCases)) return;
    found = cases_.emplace(key, Case{race}).first;
  }
  // The widest case shows which kind of synchronisation is missing.
  if (distance_of(race) > distance_of(found->second.race)) found->second.race = race;
  ++found->second.count;
}

// A racing `x += 1` collides as two writes too, and with luck as two equal ones. Once is enough.
bool RaceLog::is_redundant(const Race& race, const AccessSites& sites) const {
  const auto has_read = [&](const Race& other) {
    return !is_write(sites[other.earlier.site()].use) || !is_write(sites[other.later.site()].use);
  };
  if (has_read(race) || race.earlier.site() != race.later.site()) return false;
  return std::ranges::any_of(cases_, [&](const auto& entry) {
    const Race& other = entry.second.race;
    const bool same_store =
        other.earlier.site() == race.later.site() || other.later.site() == race.later.site();
    return same_store && (has_read(other) || (race.same_value && !other.same_value));
  });
}

void RaceLog::report(const LaunchInfo& launch, const AccessSites& sites, FindingLog& findings) {
  std::erase_if(cases_, [&](const auto& entry) {
    const AccessSite& a = sites[entry.second.race.earlier.site()];
    const AccessSite& b = sites[entry.second.race.later.site()];
    return (a.is_guess && b.is_atomic) || (b.is_guess && a.is_atomic);
  });
  for (const auto& [key, entry] : cases_) {
    if (is_redundant(entry.race, sites)) continue;
    Finding finding = finding_of(entry.race, launch, sites);
    finding.count = entry.count;
    findings.add(std::move(finding));
  }
  cases_.clear();
}

}  // namespace warpbook::sim::races
