// The runner: loads one answer and its exercise's driver, then serves a judge's calls.
#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "protocol/demangle.h"
#include "runner/backend.h"
#include "runner/limit.h"
#include "runner/served_call.h"

namespace warpbook {
namespace {

// A symbol that nobody defines is the answer's mistake. Any other failure to load is ours.
// The loader names the symbol only in its text, which is English as long as no locale is set.
void send_load_failure(const Channel& channel, const std::string& loader_text) {
  const std::string marker = "undefined symbol: ";
  const std::size_t at = loader_text.find(marker);
  if (at == std::string::npos) throw InternalError(loader_text);
  const std::string symbol = demangled(loader_text.substr(at + marker.size()));
  // The compiler emits calls of these; no student writes them.
  if (symbol.starts_with("__cuda") || symbol.starts_with("__tsan"))
    backend::throw_runtime_lacks(symbol);
  channel.send(records::MissingSymbol{symbol});
}

void serve(const Channel& channel, const char* answer_path, const char* driver_path) {
  channel.send(records::Started{});
  // Loaded after the runner's own libraries, an answer cannot replace their functions.
  void* answer = dlopen(answer_path, RTLD_NOW | RTLD_GLOBAL);
  void* library = answer != nullptr ? dlopen(driver_path, RTLD_NOW) : nullptr;
  void* driver = library != nullptr ? dlsym(library, "drive") : nullptr;
  if (driver == nullptr) {
    const std::string loader_text = dlerror();
    channel.receive();
    return send_load_failure(channel, loader_text);
  }
  for (;;) {
    const auto request = records::decoded<records::CallRequest>(channel.receive());
    serve_call(channel, request,
               request.is_for_limit ? drive_limit : reinterpret_cast<Driver>(driver));
  }
}

// The answer's own exceptions never get here: they end the process, as its crash.
void serve_or_report_fault(const Channel& channel, const char* answer_path,
                           const char* driver_path) {
  try {
    serve(channel, answer_path, driver_path);
  } catch (const ChannelClosed&) {
    throw;
  } catch (const Unsupported& limit) {
    channel.send(records::RunnerFault{records::Cause::kUnsupported, limit.what()});
  } catch (const std::exception& error) {
    channel.send(records::RunnerFault{records::Cause::kInternal, error.what()});
  } catch (...) {
    channel.send(records::RunnerFault{records::Cause::kInternal, "the driver threw an exception"});
  }
}

}  // namespace
}  // namespace warpbook

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::fputs("usage: runner ANSWER.so DRIVER.so (an exercise's judge starts it)\n", stderr);
    return 2;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // What an answer printed survives its crash.

  const warpbook::Channel channel(warpbook::kChannelDescriptor);
  warpbook::serve_or_report_fault(channel, argv[1], argv[2]);
  _exit(0);
} catch (const warpbook::ChannelClosed&) {
  _exit(0);  // The judge has gone, so there is nobody left to tell.
}
