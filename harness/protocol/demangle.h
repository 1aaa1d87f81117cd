#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace warpbook {

// "blur(float*)" for "_Z4blurPf". A name that is not mangled comes back as it is.
inline std::string demangled(const std::string& name) {
  // Without this test, a variable called "i" would be taken for the type "int".
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

}  // namespace warpbook
