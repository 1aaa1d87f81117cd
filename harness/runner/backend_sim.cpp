#include "protocol/faults.h"
#include "runner/backend.h"
#include "sim/runtime/control.h"

// The hook that instrumented host code calls before it reads a range of memory.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __tsan_read_range(const void* address, std::size_t bytes);

namespace warpbook::backend {

void throw_runtime_lacks(const std::string& symbol) { throw Unsupported(symbol); }

// The simulator checks every access, and guard zones would only hide the buffer's true ends.
std::size_t guard_bytes() { return 0; }

void name_buffer(const void* buffer, const std::string& name) {
  warpbook_sim_name(buffer, name.c_str());
}

void mark_unwritten(const void* buffer, std::size_t bytes) { warpbook_sim_forget(buffer, bytes); }

void use_on_host(const void* buffer, std::size_t bytes) { __tsan_read_range(buffer, bytes); }

// The cost model always starts from a cold cache.
void prepare_for_timing() {}

void wake_up() {}

void begin_call(const std::string& simulator_options) {
  warpbook_sim_begin(simulator_options.c_str());
}

std::string end_call() { return warpbook_sim_end(); }

}  // namespace warpbook::backend
