// The judge's command line, after GoogleTest has taken its own flags.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "warpbook/data.h"

namespace warpbook {

struct Options {
  bool use_card = false;
  std::string answer;      // Built for the simulator; empty if the exercise needs a card.
  std::string debug_ptx;   // The same answer's unoptimised PTX.
  std::string gpu_answer;  // Built for the card.
  std::string folder;      // The judge's own, which holds the driver and the baselines.

  std::vector<Size> sizes;
  std::optional<Size> speed_size;
  double threshold = 0;
  std::uint64_t seed = 0;
  std::string limit;     // "memory", "bus" or "arithmetic": also find what the hardware allows.
  nlohmann::json bench;  // Null, or {"contenders": [{"name", "sim", "gpu"}], "data", "repeatable"}.

  int jobs = 1;
  double time_scale = 1;
  std::vector<std::string> wrap;       // Put before every runner's command.
  std::vector<std::string> wrap_card;  // Put before the card's runner only.
  bool interactive = false;            // Runners keep the terminal, and have no time limit.
  std::string only_case;
  nlohmann::json simulator = nlohmann::json::object();

  // The ends of a socket; see baseline_ahead.h.
  int baseline_to = -1;
  int baseline_from = -1;

  std::string events;
  std::string pictures;
  bool keep_reports = false;
};

// Throws std::invalid_argument, naming the flag.
void parse_options(int argc, char** argv);
const Options& options();

}  // namespace warpbook
