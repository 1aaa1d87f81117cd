#include "protocol/report.h"

namespace warpbook::records {
namespace {

// A Finding as JSON has it.
struct NamedFinding {
  std::string kind, problem;
  std::vector<Site> sites;
  Json facts;
  std::uint64_t count = 1;
  WARPBOOK_RECORD(kind, problem, sites, facts, count)
};

FindingType type_named(const std::string& kind, const std::string& problem) {
  for (const FindingSpec& spec : kFindingSpecs) {
    if (spec.kind_name == kind && spec.problem_name == problem) {
      return static_cast<FindingType>(&spec - kFindingSpecs);
    }
  }
  throw BadRecord("there is no finding " + kind + "/" + problem);
}

}  // namespace

void decode(const json& from, Finding& to) {
  NamedFinding named;
  decode(from, named);
  Facts::Values facts;
  for (const auto& [name, value] : detail::members(detail::member(from, "facts"))) {
    if (detail::is_string(*value)) {
      decode(*value, facts[*name].emplace<std::string>());
    } else {
      decode(*value, facts[*name].emplace<std::int64_t>());
    }
  }
  to = {type_named(named.kind, named.problem), Facts::from_report(std::move(facts)),
        std::move(named.sites), named.count};
}

void encode(json& to, const Finding& from) {
  const std::shared_ptr<json> facts = detail::make_json();
  detail::make_object(*facts);
  for (const auto& [name, value] : from.facts.values()) {
    json& fact = detail::add_member(*facts, name);
    std::visit([&](const auto& held) { encode(fact, held); }, value);
  }
  const FindingSpec& spec = spec_of(from.type);
  encode(to, NamedFinding{std::string(spec.kind_name), std::string(spec.problem_name), from.sites,
                          facts, from.count});
}

void decode(const json& from, Counters& to) {
  for (const auto& [name, value] : detail::members(from)) {
    if (*name == "occupancy") {
      decode(*value, to.occupancy);
    } else {
      decode(*value, to.counts[*name]);
    }
  }
}

void encode(json& to, const Counters& from) {
  encode(to, from.counts);
  if (from.occupancy) encode(detail::add_member(to, "occupancy"), *from.occupancy);
}

void decode(const json& from, Report& to) { decode<Report>(from, to); }
void encode(json& to, const Report& from) { encode<Report>(to, from); }

bool is_sampled(const json& report) {
  bool sampled = false;
  decode(detail::member(report, "sampled"), sampled);
  return sampled;
}

}  // namespace warpbook::records
