#include "sim/runtime/kernels/long_launches.h"

#include <cmath>
#include <fstream>

#include "protocol/progress.h"

namespace warpbook::sim::runtime {

void ProgressLog::add(const std::string& path, std::uint64_t launch, const std::string& kernel,
                      std::optional<double> share_done) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_line_ < std::chrono::seconds(1)) return;
  last_line_ = now;
  records::Progress progress{launch, kernel, std::nullopt};
  if (share_done) progress.percent = static_cast<int>(100 * *share_done);
  std::ofstream(path, std::ios::app) << records::encoded(progress) + '\n';
}

bool refuse_if_too_long(Region& region, Finding& finding) {
  constexpr double kSpare = 1.25;
  constexpr double kGuess = 10;
  if (!region.is_whole_program() || finding.type != FindingType::kHangTooMuchWork) return false;
  Facts& facts = finding.facts;
  const double factor = facts.has(fact::kNeeded)
                            ? kSpare * static_cast<double>(facts.get(fact::kNeeded)) /
                                  static_cast<double>(facts.get(fact::kBudget))
                            : kGuess;
  facts.set(fact::kLimitScale, std::llround(std::ceil(factor * region.options().limit_scale)));
  region.report().too_long = finding;
  return true;
}

}  // namespace warpbook::sim::runtime
