// The judge's half of a call. Nothing that a runner sends is trusted to be well formed.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "judge/gpu_lock.h"
#include "judge/process.h"
#include "protocol/messages.h"

namespace warpbook {

// What the judge wants of one call.
struct Request {
  records::CallRequest message;  // Runner::call fills in its processor_seconds.
  std::map<std::string, std::span<const std::byte>> inputs;
  records::ProcessOptions machine;  // If these change, the simulator's runner starts anew.
  double processor_seconds = 0;

  void set_number(const std::string& name, double value);
};

struct Reply {
  // Crashes, damaged buffers and whatever the simulator found.
  std::vector<records::Finding> findings;
  std::vector<records::Finding> notes;
  bool finished = false;  // The runner lived to hand its outputs back.
  std::map<std::string, std::vector<std::byte>> outputs;
  std::map<std::string, std::size_t> output_bytes;
  std::map<std::string, double> values;
  std::string printed;
  std::string last_error;
  std::string device;
  std::shared_ptr<const records::Report> report;  // Null from a GPU.
  records::Json report_json;                      // The same as it arrived, for --keep-reports.
  TimingSample sample;                            // By the runner's clock.
  double judged_seconds = 0;                      // By the judge's, which includes two messages.
  std::vector<TimingSample> rounds;
  int earlier_calls = 0;  // In the same process.

  bool sampled() const { return report && report->sampled; }
  // A block that was cut short gives only the least time that the call could take.
  bool was_cut_short() const;
};

// One library on one back end. Its process serves call after call, until something goes wrong.
class Runner {
 public:
  enum class Backend { kSimulator, kGpu };

  Runner(Backend backend, std::string library, std::vector<std::string> debug_ptx = {});

  bool on_gpu() const { return backend_ == Backend::kGpu; }
  // The answer's mistakes come back as findings. Whatever this throws is not the answer's.
  Reply call(const Request& request);
  void stop() { process_.reset(); }

 private:
  void start(const records::ProcessOptions& machine);
  void converse(const Request& request, GpuLock* timing_lock, Reply& reply);
  void explain_death(const Request& request, Reply& reply);

  Backend backend_;
  std::string library_;
  std::vector<std::string> debug_ptx_;
  std::unique_ptr<Process> process_;
  std::string machine_;  // The options with which `process_` was started, as JSON.
  int calls_ = 0;
};

Runner baseline_runner(bool on_gpu);

}  // namespace warpbook
