// What the stages share.
#pragma once

#include "judge/runner.h"

namespace warpbook {

// The answer's runner on the GPU, or null if it must not or cannot run there.
Runner* answer_on_gpu();

// Skips the running test, and returns true, if a wrong answer makes it pointless.
bool skip_if_wrong();

}  // namespace warpbook
