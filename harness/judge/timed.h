// The times of one row in a comparison.
#pragma once

#include <vector>

#include "protocol/events.h"

namespace warpbook {

struct Timed {
  records::Basis basis{};
  std::vector<TimingSample> samples;

  // Every sample waited for a core.
  bool is_disturbed() const;
  // Of the samples that did not wait, if there are any, and otherwise of all.
  std::vector<double> seconds() const;
};

}  // namespace warpbook
