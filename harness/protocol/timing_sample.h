// One timed call, as a runner reports it.
#pragma once

#include "protocol/record.h"

namespace warpbook {

struct TimingSample {
  double seconds = 0;
  // The part of `seconds` for which other work kept the runner from a CPU core. The GPU may have
  // been working meanwhile, or long finished.
  double waited = 0;
  WARPBOOK_RECORD(seconds, waited)
};

}  // namespace warpbook
