// One timed call, as a runner reports it.
#pragma once

namespace warpbook {

struct Lap {
  double seconds = 0;
  // The part of `seconds` for which other work kept the runner from a core. The card may have been
  // working meanwhile, or long finished.
  double waited = 0;
};

}  // namespace warpbook
