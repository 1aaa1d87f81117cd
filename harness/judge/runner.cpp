#include "judge/runner.h"

#include <algorithm>
#include <bit>
#include <cmath>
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
      {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGFPE, "SIGFPE"},
      {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"},   {SIGKILL, "SIGKILL"},
      {SIGTRAP, "SIGTRAP"}, {SIGSYS, "SIGSYS"},   {SIGTERM, "SIGTERM"}};
  return names.contains(signal) ? names.at(signal) : "signal " + std::to_string(signal);
}

double wall_seconds(const Request& request) {
  return kWallSecondsPerProcessorSecond * request.processor_seconds;
}

records::Finding time_limit_finding(double seconds) {
  return {FindingType::kHangTimeLimit, {{fact::kSeconds, std::lround(seconds)}}};
}

records::CallRequest opening_message(const Request& request) {
  records::CallRequest message = request.message;
  message.processor_seconds =
      options().interactive ? 0 : static_cast<int>(std::ceil(request.processor_seconds));
  return message;
}

void send_input(const Channel& channel, const Request& request, const std::string& name) {
  const auto input = request.inputs.find(name);
  if (input == request.inputs.end()) throw InternalError("the check made no input named " + name);
  channel.send(records::Input{input->second.size()});
  channel.send_bytes(input->second.data(), input->second.size());
}

void receive_output(const Channel& channel, const records::OutputPiece& piece, Reply& reply) {
  std::vector<std::byte>& output = reply.outputs[piece.name];
  std::size_t all_outputs = piece.total;
  for (const auto& [name, other] : reply.outputs) {
    if (&other != &output) all_outputs += other.capacity();
  }
  // The driver chooses the outputs' sizes, and not the answer.
  if (piece.total > kMostOutputBytes || all_outputs > kMostOutputBytes) {
    throw InternalError("the outputs of one case come to over 2 GiB");
  }
  if (piece.bytes > piece.total || output.size() + piece.bytes > piece.total) {
    throw BadMessage("an output is too large");
  }
  output.reserve(piece.total);
  output.resize(output.size() + piece.bytes);
  channel.receive_bytes(output.data() + output.size() - piece.bytes, piece.bytes);
}

void read_report(const records::Json& json, Reply& reply) {
  if (!json) return;
  auto report = std::make_shared<const records::Report>(records::decoded<records::Report>(json));
  if (!report->internal_errors.empty()) {
    throw InternalError("the simulator failed: " + report->internal_errors.front());
  }
  if (!report->unsupported.empty()) throw records::Refusal(report->unsupported.front());
  reply.findings = report->findings;
  reply.notes = report->notes;
  reply.report = std::move(report);
  if (options().keep_reports) reply.report_json = json;
}

void read_result(const records::Finished& result, Reply& reply) {
  read_report(result.report, reply);
  reply.finished = true;
  for (const records::Finding& finding : result.findings) {
    if (finding.type == FindingType::kCudaErrorAfterCall) reply.finished = false;
    reply.findings.push_back(finding);
  }
  for (const auto& [name, bits] : result.values) reply.values[name] = std::bit_cast<double>(bits);
  reply.output_bytes = result.output_bytes;
  reply.last_error = result.last_error;
  reply.device = result.device;
}

// An answer's own function may be called cublas_gemm.
bool is_library_function(std::string_view symbol) {
  const std::string_view prefix =
      symbol.substr(0, symbol.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  return prefix != symbol && (prefix == "cublas" || prefix == "cufft");
}

}  // namespace

void Request::set_number(const std::string& name, double value) {
  message.numbers[name] = std::bit_cast<std::uint64_t>(value);
}

bool Reply::was_cut_short() const {
  return report && std::ranges::any_of(report->launches, &records::Launch::lower_bound);
}

Runner baseline_runner(bool on_gpu) {
  if (on_gpu) return {Runner::Backend::kGpu, options().folder + "/baseline.gpu.so"};
  return {Runner::Backend::kSimulator, options().folder + "/baseline.sim.so"};
}

Runner::Runner(Backend backend, std::string library, std::vector<std::string> debug_ptx)
    : backend_(backend), library_(std::move(library)), debug_ptx_(std::move(debug_ptx)) {}

Reply Runner::call(const Request& request) try {
  Reply reply;
  std::optional<GpuLock> lock;
  if (on_gpu() && !options().interactive) lock.emplace();
  if (!process_ || (!on_gpu() && machine_ != records::encoded(request.machine))) {
    start(request.machine);
  }
  reply.earlier_calls = calls_++;
  // Only these three are the answer's doing.
  try {
    converse(request, lock && request.message.timed ? &*lock : nullptr, reply);
  } catch (const ChannelClosed&) {
    explain_death(request, reply);
  } catch (const TimedOut&) {
    reply.findings = {time_limit_finding(wall_seconds(request))};
  } catch (const AnswerError& error) {
    reply.finished = false;
    reply.findings = {{FindingType::kCrashProtocol, {{fact::kReason, error.what()}}}};
  }
  reply.printed = process_->take_printed();
  if (!reply.finished) stop();
  return reply;
} catch (const std::exception&) {
  stop();  // It is in the middle of a call, and cannot serve another.
  throw;
}

void Runner::start(const records::ProcessOptions& machine) {
  stop();
  if (library_.empty()) {
    throw InternalError(std::string("the judge needs ") + (on_gpu() ? "--gpu-answer" : "--answer"));
  }
  std::vector<std::string> command = options().wrap;
  if (on_gpu()) {
    command.insert(command.end(), options().wrap_gpu.begin(), options().wrap_gpu.end());
  }
  const std::string& folder = options().folder;
  command.push_back(folder + (on_gpu() ? "/../../bin/runner_gpu" : "/../../bin/runner_sim"));
  command.push_back(library_);
  command.push_back(folder + "/driver.so");

  records::ProcessOptions simulator = machine;
  simulator.report = "/proc/self/fd/" + std::to_string(kCrashReportDescriptor);
  simulator.debug_ptx.assign(debug_ptx_.begin(), debug_ptx_.end());
  process_ = std::make_unique<Process>(command, records::encoded(simulator));
  machine_ = records::encoded(machine);
  calls_ = 0;
  // Until the runner says that it has started, none of the answer's code has run.
  try {
    process_->allow_seconds(kSecondsToStart);
    records::decoded<records::Started>(process_->channel().receive());
  } catch (const std::exception&) {
    throw InternalError("the runner did not start: " + process_->take_printed());
  }
}

void Runner::converse(const Request& request, GpuLock* timing_lock, Reply& reply) {
  const Channel& channel = process_->channel();
  // Time spent waiting for the GPU is not the runner's.
  const auto proceed = [&](const auto& message) {
    process_->allow_seconds(wall_seconds(request));
    channel.send(message);
  };
  proceed(opening_message(request));
  std::optional<Clock::time_point> began;
  bool filled = false, done = false;
  using records::decoded_if;
  for (;;) {
    const records::Json message = channel.receive();
    if (const auto wanted = decoded_if<records::WantsInput>(message); wanted && !filled) {
      send_input(channel, request, wanted->name);
    } else if (decoded_if<records::Filled>(message) && !filled) {
      filled = true;
      if (timing_lock != nullptr) timing_lock->make_exclusive();
      proceed(records::Proceed{});
    } else if (decoded_if<records::Ready>(message) && filled && !began) {
      began = Clock::now();
      proceed(records::Proceed{});
    } else if (const auto times = decoded_if<records::Done>(message); times && began && !done) {
      reply.judged_seconds = std::chrono::duration<double>(Clock::now() - *began).count();
      reply.sample = times->first;
      reply.rounds = times->rounds;
      done = true;
      if (timing_lock != nullptr) timing_lock->make_shared();
      proceed(records::Proceed{});
    } else if (const auto piece = decoded_if<records::OutputPiece>(message); piece && done) {
      receive_output(channel, *piece, reply);
    } else if (const auto result = decoded_if<records::Finished>(message); result && done) {
      // A sampled call has only part of a result, so only the judge may allow one.
      const bool may_sample = request.message.simulator.sample_above != 0;
      if (!may_sample && result->report && records::is_sampled(*result->report)) {
        throw BadMessage("the call was to run in full");
      }
      read_result(*result, reply);
      return;
    } else if (const auto missing = decoded_if<records::MissingSymbol>(message)) {
      if (backend_ == Backend::kSimulator && is_library_function(missing->symbol)) {
        throw Unsupported(missing->symbol);
      }
      reply.findings = {
          {FindingType::kMissingFunctionUndefined, {{fact::kSymbol, missing->symbol}}}};
      return;
    } else if (const auto failure = decoded_if<records::RunnerFault>(message)) {
      if (failure->cause == records::Cause::kUnsupported) throw Unsupported(failure->what);
      throw InternalError(failure->what);
    } else {
      throw BadMessage("a message came out of turn");
    }
  }
}

void Runner::explain_death(const Request& request, Reply& reply) {
  const Process::Exit exit = process_->wait_for_end();
  // A report that the crash cut short is not JSON, and is passed over.
  read_report(records::parse(process_->crash_report()), reply);
  // Memory that was live at the moment of death is no leak.
  std::erase_if(reply.findings, is_leak);
  if (!reply.findings.empty()) return;
  if ((exit.signal == SIGKILL || exit.signal == SIGTERM) && !exit.killed_by_judge) {
    throw InternalError("the runner was killed from outside (" + signal_name(exit.signal) +
                        "); is the machine short of memory?");
  }
  if (exit.signal == SIGPROF) {
    reply.findings = {time_limit_finding(request.processor_seconds)};
  } else if (exit.signal != 0) {
    reply.findings = {{FindingType::kCrashSignal, {{fact::kSignal, signal_name(exit.signal)}}}};
  } else {
    reply.findings = {{FindingType::kCrashExit, {{fact::kStatus, exit.exit_status}}}};
  }
}

}  // namespace warpbook
