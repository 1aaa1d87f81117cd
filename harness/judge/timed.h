// The times of one row in a comparison.
#pragma once

#include <string>
#include <vector>

#include "protocol/lap.h"

namespace warpbook {

struct Timed {
  std::string basis;  // "measured", "modelled" or "rated".
  std::vector<Lap> laps;

  // Every lap waited for a core.
  bool is_disturbed() const;
  // Of the laps that did not wait, if there are any, and otherwise of all.
  std::vector<double> seconds() const;
};

}  // namespace warpbook
