// Places in the program's host code.
#pragma once

#include "sim/core/finding.h"

namespace warpbook::sim::runtime {

// The callers of the simulator, without its own frames.
HostSite capture_host_site();
// In a signal handler: the code that was interrupted, and its callers.
HostSite capture_interrupted_site();

// One call of a function, for as long as it has not returned.
struct StackFrame {
  std::uintptr_t end = 0;
  std::uintptr_t return_address = 0;
  bool operator==(const StackFrame&) const = default;
};

// Nothing unless `address` lies in a function that the calling thread is still running.
std::optional<StackFrame> frame_holding(std::uintptr_t address);

inline Site host_site(std::string role, HostSite frames) {
  return {std::move(role), {}, std::move(frames), {}, {}};
}

struct Frame {
  std::string module;
  std::uint64_t offset = 0;  // Inside the call instruction, as addr2line wants it.
};

const Frame& locate_frame(std::uintptr_t return_address);

}  // namespace warpbook::sim::runtime
