#include "runner/served_call.h"

#include <sys/time.h>

#include <cstdio>
#include <list>
#include <nlohmann/json.hpp>

#include "runner/backend.h"
#include "runner/buffer.h"
#include "runner/checksum.h"
#include "runner/stopwatch.h"

namespace warpbook {
namespace {

using nlohmann::json;

// Processor time, unlike wall-clock time, does not run out because the machine is busy.
// SIGPROF ends the process, which the judge reports as a hang. Zero stops the timer.
void limit_processor_time(int seconds) {
  const itimerval timer{.it_interval = {}, .it_value = {.tv_sec = seconds, .tv_usec = 0}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

// An exception that leaves the answer is the answer's crash, not a fault of the harness.
void call_answer(const std::function<void()>& answer) noexcept { answer(); }

json lap_json(const Lap& lap) { return {{"seconds", lap.seconds}, {"waited", lap.waited}}; }

class ServedCall final : public Call {
 public:
  ServedCall(const Channel& channel, const json& request) : channel_(channel), request_(request) {
    require(cudaGetDeviceCount(&device_count_), "count the devices");
    require(cudaSetDevice(0), "select the first device");
  }

  std::vector<int> devices() const override {
    auto ids = request_.at("devices").get<std::vector<int>>();
    for (int& id : ids) id %= device_count_;
    return ids;
  }

  void run(const std::function<void()>& answer) override {
    if (has_run_) throw std::logic_error("a driver may call run() only once");
    has_run_ = true;
    std::vector<int> used_devices = devices();
    if (used_devices.empty()) used_devices = {0};
    pause({{"is", "filled"}});
    if (request_.at("timed")) backend::prepare_for_timing();
    require(wait_for(used_devices), "finish setting the buffers up");
    require(cudaSetDevice(0), "select the first device");
    cudaGetLastError();
    const std::string options = request_.at("simulator").dump();
    limit_processor_time(request_.at("processor_seconds"));

    pause({{"is", "ready"}});
    if (request_.at("timed")) backend::wake_up();
    backend::begin_call(options);
    const Stopwatch stopwatch;
    call_answer(answer);
    for (const Entry& entry : entries_) {
      if (is_result(entry) && entry.buffer.on_host()) {
        backend::use_on_host(entry.buffer.data(), entry.buffer.size());
      }
    }
    const cudaError_t last_error = cudaGetLastError();
    report_ = backend::end_call();
    cudaError_t status = wait_for(used_devices);
    const Lap lap = stopwatch.read();
    json rounds = json::array();
    if (status == cudaSuccess) status = time_rounds(answer, used_devices, rounds);
    pause({{"is", "done"}, {"lap", lap_json(lap)}, {"rounds", rounds}});

    limit_processor_time(0);
    std::fflush(nullptr);
    if (last_error != cudaSuccess) result_["last_error"] = cudaGetErrorName(last_error);
    if (status != cudaSuccess) add_cuda_error(status);
  }

  void report(const std::string& name, double value) override {
    // As bits, because JSON has no NaN.
    result_["values"][name] = std::bit_cast<std::uint64_t>(value);
  }

  void finish() {
    if (!has_run_) throw std::logic_error("the driver never called run()");
    result_["report"] = json::parse(report_);
    const bool sampled = result_["report"].is_object() && result_["report"].value("sampled", false);
    try {
      if (request_.at("outputs") && !sampled && result_["findings"].empty()) inspect_buffers();
    } catch (const CudaFailure& failure) {
      // The buffers were fine before the call, so the answer freed them or reset the device.
      add_cuda_error(failure.status());
    }
    cudaDeviceProp properties{};
    if (request_.at("timed") && cudaGetDeviceProperties(&properties, 0) == cudaSuccess) {
      result_["device"] = properties.name;
    }
    channel_.send(result_);
  }

 private:
  struct Entry {
    Entry(std::string name, Role role, Memory memory, std::size_t bytes)
        : name(std::move(name)), role(role), buffer(memory, bytes) {}

    std::string name;
    Role role;
    Buffer buffer;
    Checksum checksum;
  };

  static bool is_result(const Entry& entry) {
    return entry.role == Role::kOutput || entry.role == Role::kInOut;
  }

  static cudaError_t wait_for(const std::vector<int>& devices) {
    for (const int device : devices) {
      cudaError_t status = cudaSetDevice(device);
      if (status == cudaSuccess) status = cudaDeviceSynchronize();
      if (status != cudaSuccess) return status;
    }
    return cudaSuccess;
  }

  // Calls `answer` again and again. The last call is the one whose result the judge checks.
  cudaError_t time_rounds(const std::function<void()>& answer, const std::vector<int>& devices,
                          json& rounds) {
    constexpr double kEnoughSeconds = 0.25;
    const std::size_t most = request_.at("rounds");
    double spent = 0;
    for (bool last = most == 0; !last;) {
      last = rounds.size() + 1 == most || spent > kEnoughSeconds;
      for (Entry& entry : entries_) {
        if (last && entry.role == Role::kOutput) entry.buffer.poison();
      }
      backend::prepare_for_timing();
      backend::wake_up();
      const Stopwatch stopwatch;
      call_answer(answer);
      if (const cudaError_t status = wait_for(devices); status != cudaSuccess) return status;
      const Lap lap = stopwatch.read();
      rounds.push_back(lap_json(lap));
      spent += lap.seconds;
    }
    return cudaSuccess;
  }

  // Tells the judge, and waits for its word to go on.
  void pause(const json& message) const {
    channel_.send(message);
    channel_.receive();
  }

  double find_number(const std::string& name) const override {
    const json& numbers = request_.at("numbers");
    if (!numbers.contains(name)) throw std::logic_error("the check set no number named " + name);
    return std::bit_cast<double>(numbers[name].get<std::uint64_t>());
  }

  void* add_buffer(const std::string& name, Role role, Memory memory, std::size_t bytes) override {
    const bool from_judge = role == Role::kInput || role == Role::kInOut;
    if (from_judge) {
      channel_.send({{"is", "want"}, {"name", name}});
      bytes = channel_.receive().at("bytes");
    }
    Entry& entry = entries_.emplace_back(name, role, memory, bytes);
    if (memory != Memory::kPageable) backend::name_buffer(entry.buffer.data(), name);
    if (role == Role::kOutput) result_["output_bytes"][name] = bytes;
    if (!from_judge) {
      entry.buffer.poison();
      return entry.buffer.data();
    }
    entry.buffer.write([&](std::span<std::byte> piece) {
      channel_.receive_bytes(piece.data(), piece.size());
      if (role == Role::kInput && request_.at("outputs")) entry.checksum.add(piece);
    });
    return entry.buffer.data();
  }

  void inspect_buffers() {
    // Each is freed at once, so that the judge's copy of an output can take an input's place.
    for (; !entries_.empty(); entries_.pop_front()) {
      const Entry& entry = entries_.front();
      if (const auto offset = entry.buffer.damaged_guard()) {
        add_finding("out-of-bounds", "guard-zone",
                    {{"buffer", entry.name},
                     {"side", *offset < 0 ? "before" : "after"},
                     {"offset", *offset},
                     {"buffer_bytes", entry.buffer.size()}});
      }
      if (entry.role == Role::kInput) {
        Checksum now;
        entry.buffer.read([&](std::span<const std::byte> piece) { now.add(piece); });
        if (now != entry.checksum) {
          add_finding("wrong-result", "input-changed", {{"buffer", entry.name}});
        }
      } else if (is_result(entry)) {
        entry.buffer.read([&](std::span<const std::byte> piece) {
          channel_.send({{"is", "output"},
                         {"name", entry.name},
                         {"bytes", piece.size()},
                         {"total", entry.buffer.size()}});
          channel_.send_bytes(piece.data(), piece.size());
        });
      }
    }
  }

  void add_finding(const char* kind, const char* problem, const json& facts) {
    result_["findings"].push_back({{"kind", kind}, {"problem", problem}, {"facts", facts}});
  }

  void add_cuda_error(cudaError_t status) {
    add_finding("cuda-error", "after-call",
                {{"error", cudaGetErrorName(status)}, {"description", cudaGetErrorString(status)}});
  }

  const Channel& channel_;
  const json& request_;
  int device_count_ = 0;
  bool has_run_ = false;
  std::list<Entry> entries_;
  std::string report_;
  json result_ = {{"is", "finished"},
                  {"findings", json::array()},
                  {"values", json::object()},
                  {"output_bytes", json::object()}};
};

}  // namespace

void serve_call(const Channel& channel, const json& request, Driver driver) {
  ServedCall call(channel, request);
  driver(call);
  call.finish();
  if (request.at("keep_buffers")) channel.receive();
}

}  // namespace warpbook
