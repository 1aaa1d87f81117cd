#pragma once

#include <algorithm>
#include <chrono>
#include <fstream>

#include "protocol/timing_sample.h"

namespace warpbook {

// Times the thread that makes it, from then on.
class Stopwatch {
 public:
  TimingSample read() const {
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    return {seconds, std::clamp(waited_so_far() - waited_before_, 0.0, seconds)};
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Zero where the kernel does not keep count.
  static double waited_so_far() {
    long long running_nanoseconds = 0, waiting_nanoseconds = 0;
    std::ifstream("/proc/thread-self/schedstat") >> running_nanoseconds >> waiting_nanoseconds;
    return 1e-9 * static_cast<double>(waiting_nanoseconds);
  }

  double waited_before_ = waited_so_far();  // First, so that reading the file is not timed.
  Clock::time_point start_ = Clock::now();
};

}  // namespace warpbook
