// Limits this process, and all that it becomes, to a few folders. See landlock(7).
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpbook::confine {

struct Grant {
  std::uint64_t rights = 0;  // LANDLOCK_ACCESS_FS_*; those that do not apply are left out.
  std::string path;          // Skipped if it does not exist.
};

void restrict_to(const std::vector<Grant>& grants);

}  // namespace warpbook::confine
