#include "sim/runtime/calls/host_site.h"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <climits>
#include <cstdlib>

// The linker's marks for where this library begins and ends.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], _end[];
// NOLINTEND(bugprone-reserved-identifier)

namespace warpbook::sim::runtime {
namespace {

// Enough to get out of Thrust, or of the C++ library when an exception goes uncaught.
constexpr std::size_t kMaxFrames = 24;

struct Walk {
  HostSite frames;
  bool started = true;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context* context, void* state) {
  Walk& walk = *static_cast<Walk*>(state);
  int interrupted = 0;
  std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  if (interrupted != 0) {
    walk.started = true;
    ++address;  // Like a return address, it now lies just past its instruction.
  }
  const bool is_ours = address >= reinterpret_cast<std::uintptr_t>(__ehdr_start) &&
                       address < reinterpret_cast<std::uintptr_t>(_end);
  if (walk.started && !is_ours && address != 0) walk.frames.push_back(address);
  return walk.frames.size() < kMaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

HostSite walk_stack(bool from_signal) {
  Walk walk{{}, !from_signal};
  _Unwind_Backtrace(visit_frame, &walk);
  return std::move(walk.frames);
}

struct FrameSearch {
  std::uintptr_t address = 0;
  std::optional<StackFrame> found = {};
};

// A caller's stack pointer is where the frame of the function that it called ends.
_Unwind_Reason_Code visit_caller(_Unwind_Context* context, void* state) {
  FrameSearch& search = *static_cast<FrameSearch*>(state);
  const std::uintptr_t end = _Unwind_GetCFA(context);
  if (end <= search.address) return _URC_NO_REASON;
  search.found = {end, _Unwind_GetIP(context)};
  return _URC_END_OF_STACK;
}

}  // namespace

std::optional<StackFrame> frame_holding(std::uintptr_t address) {
  if (address < reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))) return std::nullopt;
  FrameSearch search{address};
  _Unwind_Backtrace(visit_caller, &search);
  return search.found;
}

HostSite capture_host_site() { return walk_stack(false); }
HostSite capture_interrupted_site() { return walk_stack(true); }

const Frame& locate_frame(std::uintptr_t return_address) {
  // Never destroyed, since the report is written after static destructors have run.
  static auto* const known = new std::map<std::uintptr_t, Frame>;
  const auto [entry, is_new] = known->try_emplace(return_address);
  Dl_info symbol;
  link_map* module = nullptr;
  if (is_new && dladdr1(reinterpret_cast<void*>(return_address - 1), &symbol,
                        reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0) {
    const char* name = *module->l_name != '\0' ? module->l_name : "/proc/self/exe";
    char path[PATH_MAX];
    entry->second = {realpath(name, path) != nullptr ? path : name,
                     return_address - 1 - module->l_addr};
  }
  return entry->second;
}

}  // namespace warpbook::sim::runtime
