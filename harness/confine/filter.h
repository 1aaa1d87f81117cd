// A seccomp filter, as confinement/seccomp.py compiled it.
#pragma once

#include <linux/filter.h>

#include <string>
#include <vector>

namespace warpbook::confine {

class Filter {
 public:
  explicit Filter(const std::string& hexadecimal);

  // Binds this process and all that it becomes.
  void load() const;
  // For bubblewrap, which loads it once its namespaces are made.
  void offer_on(int descriptor) const;

 private:
  std::vector<sock_filter> program_;
};

}  // namespace warpbook::confine
