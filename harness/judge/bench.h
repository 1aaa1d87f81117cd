// With --bench, the fast stage gives no verdict. It times several answers side by side instead.
#pragma once

#include "warpbook/check.h"

namespace warpbook {

// Emits a comparison for each kind of data that --bench names, or else for `usual`.
void compare_contenders(const Case& usual, std::uint64_t full_run_instructions);

}  // namespace warpbook
