// The judge's command line, after GoogleTest has taken its own flags.
// Python has the same flags in records/flags.py.
#pragma once

#include <optional>

#include "protocol/events.h"
#include "warpbook/data.h"

namespace warpbook {

constexpr auto names_of(Data /*any*/) {
  return std::array{"random", "skewed", "constant", "exact"};
}

// One answer to be timed, with its libraries for each back end.
struct ContenderFiles {
  std::string name, sim, gpu;
  WARPBOOK_RECORD(name, sim, gpu)
};

struct BenchPlan {
  std::vector<ContenderFiles> contenders;
  std::vector<Data> data;   // If empty, that of the exercise's own speed check.
  bool repeatable = false;  // Calling an answer again on the same buffers gives the same result.
  WARPBOOK_RECORD(contenders, data, repeatable)
};

struct JudgeOptions {
  bool use_gpu = false;
  std::string answer;      // Built for the simulator; empty if the exercise needs a GPU.
  std::string gpu_answer;  // Built for the GPU.
  std::string folder;      // The judge's own, which holds the driver and the baselines.

  std::vector<std::string> debug_ptx;  // The answer's unoptimised PTX, for each of its files.

  std::vector<Size> sizes;
  std::optional<Size> speed_size;
  double threshold = 0;
  std::uint64_t seed = 0;
  std::optional<records::Bound> limit;  // Also time what the hardware allows.
  std::optional<BenchPlan> bench;

  int jobs = 1;
  double time_scale = 1;
  std::vector<std::string> wrap;      // Put before every runner's command.
  std::vector<std::string> wrap_gpu;  // Put before the GPU's runner only.
  // For a debugger or profiler. Runners keep the terminal and have no time limit, and the cases of
  // every stage go to the GPU.
  bool interactive = false;
  std::string only_case;
  records::Json
      simulator;  // Some fields of records::RegionOptions, which override the judge's own.

  std::string baseline_times;     // A file; see baseline_times.h.
  bool leave_fast_stage = false;  // To another judge, unless an earlier check fails.

  std::string events;
  std::string pictures;
  bool keep_reports = false;
  bool forbid_libraries = false;  // The kernels of Thrust and CUB may not do the work.
  bool count_cases = false;       // Say how many cases are right, for credit by stage.
};

// Throws std::invalid_argument, naming the flag.
void parse_options(int argc, char** argv);
const JudgeOptions& options();

}  // namespace warpbook
