// The process's one Runtime, and the lock under which every thread uses it.
#pragma once

#include "sim/runtime/host/hooks.h"
#include "sim/runtime/runtime.h"

namespace warpbook::sim::runtime {

// These need the lock.
Runtime& instance();
HostThread& this_thread();
void set_this_thread(HostThread& thread);
// Completes the report, and writes it where the options say.
void write_final_report(bool orderly);

// Changes whenever a vector clock may have. Until it does, repeating an atomic orders nothing new.
inline constinit std::atomic<std::uint64_t> clocks_version{1};

class ProcessLock {
 public:
  explicit ProcessLock(bool may_change_clocks = true) { enter(may_change_clocks); }
  ProcessLock(const ProcessLock&) = delete;
  ProcessLock& operator=(const ProcessLock&) = delete;
  ~ProcessLock() { leave(); }

  static void enter(bool may_change_clocks = true);
  static void leave();
};

}  // namespace warpbook::sim::runtime
