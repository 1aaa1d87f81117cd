#include "judge/only_case.h"

#include <utility>

#include "judge/options.h"

namespace warpbook {
namespace {

bool was_found = false;

}  // namespace

bool admit_case(const Case& candidate) {
  if (options().only_case.empty()) return true;
  if (candidate.label != options().only_case) return false;
  const bool is_repeat = std::exchange(was_found, true);
  return !(is_repeat && options().interactive);
}

bool only_case_is_missing() { return !options().only_case.empty() && !was_found; }

}  // namespace warpbook
