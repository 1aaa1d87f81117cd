// What every warp of a region did, step by step, for the replay. Python has it in
// records/recording.py.
#pragma once

#include "protocol/findings.h"
#include "protocol/record.h"

namespace warpbook::records {

// A buffer that a launch was given or reached, or one of its shared variables.
struct RecordedArray {
  std::string name;  // Empty if unknown.
  std::string space;
  std::uint64_t bytes = 0;
  std::uint32_t shared_offset = 0;  // In the block's shared memory, which decides the banks.
  // Pairs of offsets, each a start and an end: the bytes that nobody had written before the launch.
  std::vector<std::uint64_t> unset{};
  WARPBOOK_RECORD(name, space, bytes, shared_offset, unset)
};

struct RecordedAccess {
  std::uint32_t array = 0;  // Index into the launch's arrays.
  std::uint32_t bytes_per_lane = 0;
  std::uint32_t element_bytes = 0;
  std::string type;                     // As PTX spells it.
  std::vector<std::int64_t> offsets{};  // In the array, for each active lane in turn.
  std::optional<std::string> values{};  // Their bytes in hexadecimal. None if it was refused.
  std::optional<int> passes{}, least_passes{};  // Through the banks, and without any conflict.
  // Asynchronous work is cut into pieces of `bytes_per_lane`, of which one lane may have many.
  std::optional<std::vector<int>> issuers{};  // The lane for each offset.
  std::optional<std::uint64_t> done_by{};     // The index of the wait that showed it to be done.
  WARPBOOK_RECORD(array, bytes_per_lane, element_bytes, type, offsets, values, passes, least_passes,
                  issuers, done_by)
};

struct RecordedEvent {
  std::string kind;
  std::uint64_t block = 0;
  int warp = 0;
  std::uint32_t lanes = 0;
  std::uint32_t site = 0;  // Index into the recording's sites.
  std::optional<std::string> instruction{};
  std::optional<RecordedAccess> access{};
  WARPBOOK_RECORD(kind, block, warp, lanes, site, instruction, access)
};

struct RecordedLaunch {
  std::string kernel;
  sim::Dim3 grid, block;
  std::vector<std::uint32_t> parameters{};  // As words. Among them may be the lengths of rows.
  std::vector<RecordedArray> arrays{};
  std::vector<RecordedEvent> events{};
  WARPBOOK_RECORD(kernel, grid, block, parameters, arrays, events)
};

struct Recording {
  std::vector<sim::DeviceSite> sites;
  std::vector<RecordedLaunch> launches;
  std::uint64_t size = 0;  // What has been spent of the option `record`.
  bool cut = false;        // That ran out, so later events are missing.
  WARPBOOK_RECORD(sites, launches, size, cut)
};

}  // namespace warpbook::records
