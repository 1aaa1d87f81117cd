// What a cvt instruction asks for.
#pragma once

#include "sim/alu/form.h"
#include "sim/alu/ieee.h"

namespace warpbook::sim::alu {

struct Conversion {
  Type to;
  Type from;
  Rounding rounding;
  bool integral : 1;  // Rounds to a whole number.
  bool flush : 1;
  bool saturate : 1;
  bool relu : 1;
  bool finite : 1;
};

// A vectorised loop for the conversions that ordinary code makes; null for the others.
WarpFunction common_conversion(Conversion conversion);

}  // namespace warpbook::sim::alu
