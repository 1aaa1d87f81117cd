#include "judge/runner.h"

#include <algorithm>
#include <bit>
#include <csignal>

#include "judge/events.h"
#include "judge/options.h"

namespace warpbook {
namespace {

using nlohmann::json;
using Clock = std::chrono::steady_clock;

// For a runner that sleeps, and so never uses up its processor time.
constexpr double kWallSecondsPerProcessorSecond = 6;
constexpr double kSecondsToStart = 120;
constexpr std::size_t kMostOutputBytes = std::size_t{2} << 30;

std::string signal_name(int signal) {
  static const std::map<int, std::string> names = {
      {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGFPE, "SIGFPE"},   {SIGBUS, "SIGBUS"},
      {SIGILL, "SIGILL"},   {SIGKILL, "SIGKILL"}, {SIGTRAP, "SIGTRAP"}, {SIGSYS, "SIGSYS"}};
  return names.contains(signal) ? names.at(signal) : "signal " + std::to_string(signal);
}

double wall_seconds(const Request& request) {
  return kWallSecondsPerProcessorSecond * request.processor_seconds;
}

json time_limit_finding(double seconds) {
  return make_finding("hang", "time-limit", {{"seconds", std::lround(seconds)}});
}

json opening_message(const Request& request) {
  json numbers = json::object();
  // As bits, because JSON has no NaN.
  for (const auto& [name, value] : request.numbers) {
    numbers[name] = std::bit_cast<std::uint64_t>(value);
  }
  const double seconds = options().interactive ? 0 : std::ceil(request.processor_seconds);
  return {{"numbers", numbers},
          {"devices", request.devices},
          {"simulator", request.simulator},
          {"timed", request.timed},
          {"rounds", request.rounds},
          {"limit", request.is_for_limit},
          {"outputs", request.wants_outputs},
          {"keep_buffers", request.keeps_buffers},
          {"processor_seconds", static_cast<int>(seconds)}};
}

void send_input(const Channel& channel, const Request& request, const std::string& name) {
  const auto input = request.inputs.find(name);
  if (input == request.inputs.end()) throw Fault("the check made no input named " + name);
  channel.send({{"bytes", input->second.size()}});
  channel.send_bytes(input->second.data(), input->second.size());
}

void receive_output(const Channel& channel, const json& message, Reply& reply) {
  std::vector<std::byte>& output = reply.outputs[message.at("name")];
  const std::size_t piece = message.at("bytes");
  const std::size_t total = message.at("total");
  std::size_t all_outputs = total;
  for (const auto& [name, other] : reply.outputs) {
    if (&other != &output) all_outputs += other.capacity();
  }
  if (total > kMostOutputBytes || all_outputs > kMostOutputBytes || piece > total ||
      output.size() + piece > total) {
    throw BadMessage("an output is too large");
  }
  output.reserve(total);
  output.resize(output.size() + piece);
  channel.receive_bytes(output.data() + output.size() - piece, piece);
}

Lap read_lap(const json& lap) { return {lap.at("seconds"), lap.at("waited")}; }

void read_report(const json& report, Reply& reply) {
  if (!report.is_object()) return;
  reply.report = report;
  for (const json& limit : report.value("unsupported", json::array())) {
    throw Fault("the simulator does not support " + limit.at("what").get<std::string>());
  }
  for (const json& finding : report.value("findings", json::array())) {
    if (!finding.at("kind").is_string()) throw BadMessage("a finding has no kind");
    reply.findings.push_back(finding);
  }
  for (const json& note : report.value("notes", json::array())) reply.notes.push_back(note);
}

void read_result(const json& result, Reply& reply) {
  read_report(result.at("report"), reply);
  reply.finished = true;
  for (const json& finding : result.at("findings")) {
    const std::string kind = finding.at("kind");
    if (kind == "cuda-error") reply.finished = false;
    reply.findings.push_back(make_finding(kind, finding.at("problem"), finding.at("facts")));
  }
  for (const auto& [name, bits] : result.at("values").items()) {
    reply.values[name] = std::bit_cast<double>(bits.get<std::uint64_t>());
  }
  result.at("output_bytes").get_to(reply.output_bytes);
  reply.last_error = result.value("last_error", "");
  reply.device = result.value("device", "");
}

}  // namespace

bool Reply::was_cut_short() const {
  if (!report.is_object()) return false;
  const json& launches = report.at("launches");
  return std::any_of(launches.begin(), launches.end(),
                     [](const json& launch) { return launch.value("lower_bound", false); });
}

Runner baseline_runner(bool on_card) {
  if (on_card) return {Runner::Backend::kCard, options().folder + "/baseline.gpu.so"};
  return {Runner::Backend::kSimulator, options().folder + "/baseline.sim.so"};
}

Runner::Runner(Backend backend, std::string library, std::string debug_ptx)
    : backend_(backend), library_(std::move(library)), debug_ptx_(std::move(debug_ptx)) {}

Reply Runner::call(const Request& request) {
  Reply reply;
  std::optional<CardLock> lock;
  if (on_card() && !options().interactive) lock.emplace();
  try {
    if (!process_ || (!on_card() && machine_ != request.machine)) start(request.machine);
    reply.earlier_calls = calls_++;
    converse(request, lock && request.timed ? &*lock : nullptr, reply);
  } catch (const ChannelClosed&) {
    explain_death(request, reply);
  } catch (const TimedOut&) {
    reply.findings = {time_limit_finding(wall_seconds(request))};
  } catch (const Fault&) {
    stop();
    throw;
  } catch (const std::exception& error) {
    reply.finished = false;
    reply.findings = {make_finding("crash", "protocol", {{"reason", error.what()}})};
  }
  reply.printed = process_->take_printed();
  if (!reply.finished) stop();
  return reply;
}

void Runner::start(const json& machine) {
  stop();
  if (library_.empty()) {
    throw Fault(std::string("the judge needs ") + (on_card() ? "--gpu-answer" : "--answer"));
  }
  std::vector<std::string> command = options().wrap;
  if (on_card()) {
    command.insert(command.end(), options().wrap_card.begin(), options().wrap_card.end());
  }
  const std::string& folder = options().folder;
  command.push_back(folder + (on_card() ? "/../../bin/runner_gpu" : "/../../bin/runner_sim"));
  command.push_back(library_);
  command.push_back(folder + "/driver.so");

  json simulator = machine;
  simulator["report"] = "/proc/self/fd/" + std::to_string(kLastWordsDescriptor);
  if (!debug_ptx_.empty()) simulator["debug_ptx"] = debug_ptx_;
  process_ = std::make_unique<Process>(command, simulator.dump());
  machine_ = machine;
  calls_ = 0;
  // Until the runner says that it has started, none of the answer's code has run.
  try {
    process_->allow_seconds(kSecondsToStart);
    process_->channel().receive();
  } catch (const std::exception&) {
    throw Fault("the runner did not start: " + process_->take_printed());
  }
}

void Runner::converse(const Request& request, CardLock* timing_lock, Reply& reply) {
  const Channel& channel = process_->channel();
  // Time spent waiting for the card is not the runner's.
  const auto proceed = [&](const json& message) {
    process_->allow_seconds(wall_seconds(request));
    channel.send(message);
  };
  proceed(opening_message(request));
  std::optional<Clock::time_point> began;
  bool filled = false, done = false;
  for (;;) {
    const json message = channel.receive();
    const std::string is = message.at("is");
    if (is == "want" && !filled) {
      send_input(channel, request, message.at("name"));
    } else if (is == "filled" && !filled) {
      filled = true;
      if (timing_lock != nullptr) timing_lock->make_exclusive();
      proceed(json::object());
    } else if (is == "ready" && filled && !began) {
      began = Clock::now();
      proceed(json::object());
    } else if (is == "done" && began && !done) {
      reply.judged_seconds = std::chrono::duration<double>(Clock::now() - *began).count();
      reply.lap = read_lap(message.at("lap"));
      for (const json& round : message.at("rounds")) reply.rounds.push_back(read_lap(round));
      done = true;
      if (timing_lock != nullptr) timing_lock->make_shared();
      proceed(json::object());
    } else if (is == "output" && done) {
      receive_output(channel, message, reply);
    } else if (is == "finished" && done) {
      read_result(message, reply);
      // A sampled call has no result to check, so only the judge may allow one.
      if (reply.sampled() && !request.simulator.contains("sample_above")) {
        throw BadMessage("the call was to run in full");
      }
      return;
    } else if (is == "missing") {
      const std::string symbol = message.at("symbol");
      reply.findings = {make_finding("missing-function", "undefined", {{"symbol", symbol}})};
      return;
    } else if (is == "fault") {
      throw Fault(message.at("reason").get<std::string>());
    } else {
      throw BadMessage("a message came out of turn");
    }
  }
}

void Runner::explain_death(const Request& request, Reply& reply) {
  const Process::Ending ending = process_->wait_for_end();
  try {
    read_report(json::parse(process_->last_words(), nullptr, /*allow_exceptions=*/false), reply);
  } catch (const Fault&) {
    stop();
    throw;
  } catch (const std::exception&) {
    reply.findings.clear();  // A broken report explains nothing; the ending below still does.
  }
  // Memory that was live at the moment of death is no leak.
  std::erase_if(reply.findings, [](const json& finding) { return finding["kind"] == "leak"; });
  if (!reply.findings.empty()) return;
  if (ending.signal == SIGPROF) {
    reply.findings = {time_limit_finding(request.processor_seconds)};
  } else if (ending.signal != 0) {
    reply.findings = {make_finding("crash", "signal", {{"signal", signal_name(ending.signal)}})};
  } else {
    reply.findings = {make_finding("crash", "exit", {{"status", ending.exit_status}})};
  }
}

}  // namespace warpbook
