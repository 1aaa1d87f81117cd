// Which cases --only-case lets run.
#pragma once

#include "warpbook/check.h"

namespace warpbook {

// Several checks may have a case of one name. A debugger or profiler gets only the first.
bool admit_case(const Case& candidate);

// Whether --only-case was given, and no check so far has had that case.
bool only_case_is_missing();

}  // namespace warpbook
