// Races between the threads of one launch, found by ordering and not by luck of the schedule.
#pragma once

#include <memory>

#include "sim/core/finding.h"
#include "sim/core/observer.h"

namespace warpbook::sim {

// Serves launch after launch.
std::unique_ptr<Observer> make_race_checker(FindingLog& findings);

}  // namespace warpbook::sim
