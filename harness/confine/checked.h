#pragma once

#include <cerrno>
#include <string>
#include <system_error>

namespace warpbook::confine {

// Passes on the result of a system call, or throws if it failed.
template <typename Result>
Result checked(Result result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

}  // namespace warpbook::confine
