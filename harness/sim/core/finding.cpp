#include "sim/core/finding.h"

#include <utility>

namespace warpbook::sim {
namespace {

std::string place_of(const Finding& finding) {
  std::string place = full_name(finding.type);
  for (const Site& site : finding.sites) {
    place += '|' + site.role;
    for (const SourceLine& at : site.device) place += ' ' + at.file + ':' + std::to_string(at.line);
    for (const std::uintptr_t address : site.host) place += ' ' + std::to_string(address);
  }
  return place;
}

}  // namespace

Finding::Finding(FindingType type, std::vector<Site> sites, Facts facts)
    : type(type),
      sites(std::move(sites)),
      facts(std::move(facts)),
      is_note(spec_of(type).is_note) {}

void FindingLog::add(Finding finding) {
  const auto [entry, is_new] = index_by_place_.try_emplace(place_of(finding), findings_.size());
  if (is_new) {
    findings_.push_back(std::move(finding));
  } else {
    findings_[entry->second].count += finding.count;
  }
}

std::vector<Finding> FindingLog::take() {
  index_by_place_.clear();
  return std::exchange(findings_, {});
}

}  // namespace warpbook::sim
