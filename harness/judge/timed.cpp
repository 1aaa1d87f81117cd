#include "judge/timed.h"

#include <algorithm>

namespace warpbook {
namespace {

bool has_waited(const Lap& lap) {
  constexpr double kHarmlessShare = 0.02;
  return lap.waited > kHarmlessShare * lap.seconds;
}

}  // namespace

bool Timed::is_disturbed() const { return !laps.empty() && std::ranges::all_of(laps, has_waited); }

std::vector<double> Timed::seconds() const {
  const bool takes_all = is_disturbed();
  std::vector<double> taken;
  for (const Lap& lap : laps) {
    if (takes_all || !has_waited(lap)) taken.push_back(lap.seconds);
  }
  return taken;
}

}  // namespace warpbook
