// What differs between a runner on the simulator and one on a GPU. Each links one of the two.
#pragma once

#include <cstddef>
#include <string>

namespace warpbook::backend {

// For a symbol that the compiler expects of the CUDA runtime.
[[noreturn]] void throw_runtime_lacks(const std::string& symbol);

// Guard bytes on each side of device and pinned buffers.
std::size_t guard_bytes();
void name_buffer(const void* buffer, const std::string& name);
void mark_unwritten(const void* buffer, std::size_t bytes);
// Says that the host would now use these bytes, which is a race if a device is still at them.
void use_on_host(const void* buffer, std::size_t bytes);

// Puts the device in the same state before every timed call.
void prepare_for_timing();
// Comes after that, just before the clock starts.
void wake_up();
void begin_call(const std::string& simulator_options);
// The simulator's report as JSON, or "null".
std::string end_call();

}  // namespace warpbook::backend
