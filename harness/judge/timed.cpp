#include "judge/timed.h"

#include <algorithm>

namespace warpbook {
namespace {

bool has_waited(const TimingSample& sample) {
  constexpr double kHarmlessShare = 0.02;
  return sample.waited > kHarmlessShare * sample.seconds;
}

}  // namespace

bool Timed::is_disturbed() const {
  return !samples.empty() && std::ranges::all_of(samples, has_waited);
}

std::vector<double> Timed::seconds() const {
  const bool takes_all = is_disturbed();
  std::vector<double> taken;
  for (const TimingSample& sample : samples) {
    if (takes_all || !has_waited(sample)) taken.push_back(sample.seconds);
  }
  return taken;
}

}  // namespace warpbook
