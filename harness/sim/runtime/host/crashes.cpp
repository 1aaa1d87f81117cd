// When the program crashes: say where, and why if a CUDA pointer was the cause, and save the
// report.
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "sim/runtime/api/process.h"

namespace warpbook::sim::runtime {
namespace {

constexpr std::pair<int, const char*> kFatalSignals[] = {{SIGSEGV, "SIGSEGV"},
                                                         {SIGBUS, "SIGBUS"},
                                                         {SIGABRT, "SIGABRT"},
                                                         {SIGFPE, "SIGFPE"},
                                                         {SIGILL, "SIGILL"}};
constexpr unsigned kSecondsToReport = 10;

struct sigaction earlier_actions[NSIG];

std::optional<Finding> explain_fault(std::uint64_t address, bool in_runtime) {
  if (in_runtime) return instance().transfers().explain_crash(address);
  const Buffer* const buffer = instance().memory().buffer_at(address);
  if (buffer == nullptr) return std::nullopt;
  const FindingType type = !buffer->host_can_access() ? FindingType::kInvalidPointerHostAccess
                           : buffer->freed            ? FindingType::kUseAfterFreeHostAccess
                                                      : FindingType::kOutOfBoundsHostAccess;
  Finding finding(type, {host_site("access", capture_interrupted_site())},
                  {{fact::kOffset, address - buffer->base}});
  buffer->describe(finding);
  return finding;
}

// None of this is safe in a signal handler, but the process is lost anyway. If the crash left a
// lock held, the alarm ends it.
void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
  for (const auto& [fatal, name] : kFatalSignals)
    sigaction(fatal, &earlier_actions[fatal], nullptr);
  std::signal(SIGALRM, SIG_DFL);
  alarm(kSecondsToReport);
  const bool in_runtime = inside_runtime;
  if (!in_runtime) ProcessLock::enter();
  Report& report = instance().region().report();
  report.crash_signal = signal;
  if (signal == SIGSEGV || signal == SIGBUS) {
    if (auto finding = explain_fault(address_of(info->si_addr), in_runtime)) {
      report.findings.add(std::move(*finding));
    }
  }
  // After an earlier finding or a refusal, the crash is most likely its consequence.
  if (!in_runtime && !report.has_unsupported() &&
      std::ranges::all_of(report.findings.findings(), &Finding::is_note)) {
    const char* const name =
        std::ranges::find(kFatalSignals, signal, &std::pair<int, const char*>::first)->second;
    report.findings.add(Finding(FindingType::kCrashSignal,
                                {host_site("crash", capture_interrupted_site())},
                                {{fact::kSignal, name}}));
  }
  write_final_report(/*orderly=*/false);
  std::fflush(stdout);
  if (!in_runtime) ProcessLock::leave();
  alarm(0);
  // A real fault happens again on return, and reaches the earlier handler with its address.
  if (info->si_code <= 0) raise(signal);
}

__attribute__((constructor)) void install_crash_handler() {
  {
    const ProcessLock lock;
    this_thread();  // Creates the runtime now, while it is safe to.
  }
  // Its own stack lets the handler run after the program's has overflowed.
  static char handler_stack[256 << 10];
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
    stack = {handler_stack, 0, sizeof handler_stack};
    sigaltstack(&stack, nullptr);
  }
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const auto& [fatal, name] : kFatalSignals)
    sigaction(fatal, &action, &earlier_actions[fatal]);
}

}  // namespace
}  // namespace warpbook::sim::runtime
