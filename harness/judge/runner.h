// The judge's half of a call. Nothing that a runner sends is trusted to be well formed.
#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <span>

#include "judge/card_lock.h"
#include "judge/process.h"
#include "protocol/lap.h"

namespace warpbook {

struct Request {
  std::map<std::string, double> numbers;
  std::map<std::string, std::span<const std::byte>> inputs;
  std::vector<int> devices;
  nlohmann::json machine = nlohmann::json::object();    // Simulator options fixed at its start.
  nlohmann::json simulator = nlohmann::json::object();  // Simulator options for this call.
  bool timed = false;
  int rounds = 0;             // How often, at most, to time the call again on the same buffers.
  bool is_for_limit = false;  // runner/limit.h drives it, and not the exercise.
  bool wants_outputs = true;
  bool keeps_buffers = false;  // Until the runner is stopped: it serves no further call.
  double processor_seconds = 0;
};

// NOLINTNEXTLINE(bugprone-exception-escape): the JSON library's throws are unreachable here.
struct Reply {
  // Crashes, damaged buffers and whatever the simulator found.
  std::vector<nlohmann::json> findings;
  std::vector<nlohmann::json> notes;
  bool finished = false;  // The runner lived to hand its outputs back.
  std::map<std::string, std::vector<std::byte>> outputs;
  std::map<std::string, std::size_t> output_bytes;
  std::map<std::string, double> values;
  std::string printed;
  std::string last_error;
  std::string device;
  nlohmann::json report;      // Null from a card.
  Lap lap;                    // By the runner's clock.
  double judged_seconds = 0;  // By the judge's, which includes two messages.
  std::vector<Lap> rounds;
  int earlier_calls = 0;  // In the same process.

  bool sampled() const { return report.is_object() && report.value("sampled", false); }
  // A block that was cut short gives only the least time that the call could take.
  bool was_cut_short() const;
};

// One library on one back end. Its process serves call after call, until something goes wrong.
class Runner {
 public:
  enum class Backend { kSimulator, kCard };

  Runner(Backend backend, std::string library, std::string debug_ptx = "");

  bool on_card() const { return backend_ == Backend::kCard; }
  // Throws Fault.
  Reply call(const Request& request);
  void stop() { process_.reset(); }

 private:
  void start(const nlohmann::json& machine);
  void converse(const Request& request, CardLock* timing_lock, Reply& reply);
  void explain_death(const Request& request, Reply& reply);

  Backend backend_;
  std::string library_;
  std::string debug_ptx_;
  std::unique_ptr<Process> process_;
  nlohmann::json machine_;
  int calls_ = 0;
};

Runner baseline_runner(bool on_card);

}  // namespace warpbook
