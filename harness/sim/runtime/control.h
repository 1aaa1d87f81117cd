// How the harness controls the simulator. Options and reports are JSON: see docs/records.md.
#pragma once

#include <cstddef>

extern "C" {

// Starts a region, in which an answer runs: clears the records and sets the clocks to zero.
// `options` overrides those of the environment's WARPBOOK_SIM_OPTIONS until the region ends.
void warpbook_sim_begin(const char* options);
// Waits for every device, ends the region and returns its report, valid until the next call.
const char* warpbook_sim_end();

// Names the allocation that holds `pointer`, for findings and the timeline.
void warpbook_sim_name(const void* pointer, const char* name);
// Makes bytes count as never written, whatever they hold.
void warpbook_sim_forget(const void* pointer, std::size_t bytes);

// Reports `function` as one that the simulator lacks, and ends the program. A whole program is
// linked with a call of this in place of each library function that has no stand-in.
[[noreturn]] void warpbook_sim_refuse(const char* function);
}
