// A line of the file that the option `progress` names. Python has it in records/progress.py.
#pragma once

#include "protocol/record.h"

namespace warpbook::records {

struct Progress {
  std::uint64_t launch = 0;  // From 1.
  std::string kernel;
  std::optional<int> percent;  // Of this launch, if that can be told.
  WARPBOOK_RECORD(launch, kernel, percent)
};

}  // namespace warpbook::records
