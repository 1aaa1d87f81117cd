// The types of findings and their facts. findings.json is the registry from which the names come:
// "race" with "read-write" is FindingType::kRaceReadWrite, and "buffer_bytes" is
// fact::kBufferBytes.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <variant>

#include "protocol/finding_names.h"

namespace warpbook {

constexpr const FindingSpec& spec_of(FindingType type) {
  return kFindingSpecs[static_cast<int>(type)];
}

constexpr FindingKind kind_of(FindingType type) { return spec_of(type).kind; }

// "race/read-write".
inline std::string full_name(FindingType type) {
  return std::string(spec_of(type).kind_name).append("/").append(spec_of(type).problem_name);
}

using FactValue = std::variant<std::int64_t, std::string>;

struct Fact {
  Fact(NumberFact fact, std::integral auto number)
      : name(fact.name), value(static_cast<std::int64_t>(number)) {}
  Fact(TextFact fact, std::string text) : name(fact.name), value(std::move(text)) {}

  const char* name;
  FactValue value;
};

class Facts {
 public:
  using Values = std::map<std::string, FactValue>;

  Facts() = default;
  Facts(std::initializer_list<Fact> facts) { insert(facts); }

  // For a decoded report only: nothing checks these names.
  static Facts from_report(Values values) {
    Facts facts;
    facts.values_ = std::move(values);
    return facts;
  }

  void set(NumberFact fact, std::integral auto number) {
    values_[fact.name] = static_cast<std::int64_t>(number);
  }
  void set(TextFact fact, std::string text) { values_[fact.name] = std::move(text); }
  // A flag is 1 in a report, or absent.
  void set(FlagFact fact) { values_[fact.name] = 1; }
  void insert(std::initializer_list<Fact> facts) {
    for (const Fact& fact : facts) values_[fact.name] = fact.value;
  }

  bool has(auto fact) const { return values_.contains(fact.name); }
  // Both throw if the fact is absent.
  std::int64_t get(NumberFact fact) const { return std::get<std::int64_t>(values_.at(fact.name)); }
  const std::string& get(TextFact fact) const {
    return std::get<std::string>(values_.at(fact.name));
  }

  const Values& values() const { return values_; }

 private:
  Values values_;
};

}  // namespace warpbook
