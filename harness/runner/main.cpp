// The runner: loads one answer and its exercise's driver, then serves a judge's calls.
#include <cxxabi.h>
#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "runner/limit.h"
#include "runner/served_call.h"

namespace {

using nlohmann::json;

std::string demangle(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return name ? name.get() : symbol;
}

// A symbol that nobody defines is the answer's mistake. Any other failure to load is ours.
json describe_load_failure(const std::string& reason) {
  const std::string marker = "undefined symbol: ";
  const std::size_t at = reason.find(marker);
  if (at == std::string::npos) return {{"is", "fault"}, {"reason", reason}};
  const std::string symbol = demangle(reason.substr(at + marker.size()));
  if (symbol.starts_with("__cuda") || symbol.starts_with("__tsan")) {
    return {{"is", "fault"}, {"reason", "the runtime lacks " + symbol}};
  }
  return {{"is", "missing"}, {"symbol", symbol}};
}

void serve(const warpbook::Channel& channel, const char* answer_path, const char* driver_path) {
  channel.send({{"is", "started"}});
  // Loaded after the runner's own libraries, an answer cannot replace their functions.
  void* answer = dlopen(answer_path, RTLD_NOW | RTLD_GLOBAL);
  void* library = answer != nullptr ? dlopen(driver_path, RTLD_NOW) : nullptr;
  void* driver = library != nullptr ? dlsym(library, "drive") : nullptr;
  if (driver == nullptr) {
    const json failure = describe_load_failure(dlerror());
    channel.receive();
    channel.send(failure);
    return;
  }
  for (;;) {
    const json request = channel.receive();
    const auto own = reinterpret_cast<warpbook::Driver>(driver);
    warpbook::serve_call(channel, request, request.at("limit") ? warpbook::drive_limit : own);
  }
}

}  // namespace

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
  try {
    serve(channel, argv[1], argv[2]);
  } catch (const warpbook::ChannelClosed&) {
    throw;
  } catch (const std::exception& error) {
    channel.send({{"is", "fault"}, {"reason", error.what()}});
  }
  _exit(0);
} catch (...) {
  _exit(0);  // The judge has gone, so there is nobody left to tell.
}
