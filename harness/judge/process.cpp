#include "judge/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "judge/events.h"
#include "judge/options.h"

namespace warpbook {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostPrintedBytes = 256 << 10;
constexpr std::size_t kMostCrashReportBytes = 16 << 20;
constexpr int kSocketBufferBytes = 1 << 20;
constexpr int kFirstFreeDescriptor = 10;

int checked(int result, const char* action) {
  if (result < 0)
    throw InternalError(std::string("could not ") + action + ": " + std::strerror(errno));
  return result;
}

// Moves a descriptor clear of the low numbers that the child's are about to take.
int moved_up(int number) {
  const int moved = checked(fcntl(number, F_DUPFD_CLOEXEC, kFirstFreeDescriptor), "open a file");
  close(number);
  return moved;
}

// Without GoogleTest's variables, which name the files that the verdict rests on.
std::vector<std::string> runner_environment(const std::string& simulator_options) {
  std::vector<std::string> variables = {"WARPBOOK_SIM_OPTIONS=" + simulator_options};
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view variable = *next;
    if (variable.starts_with("GTEST_") || variable.starts_with("TEST_") ||
        variable.starts_with("WARPBOOK_SIM_OPTIONS=")) {
      continue;
    }
    variables.emplace_back(variable);
  }
  return variables;
}

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

Process::Process(const std::vector<std::string>& command, const std::string& simulator_options) {
  std::array<int, 2> ends{};
  Descriptor child_socket, child_output;
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make a socket");
  for (const int end : ends) {
    setsockopt(end, SOL_SOCKET, SO_SNDBUF, &kSocketBufferBytes, sizeof kSocketBufferBytes);
  }
  socket_.reset(ends[0]);
  child_socket.reset(moved_up(ends[1]));
  checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  printed_pipe_.reset(ends[0]);
  child_output.reset(moved_up(ends[1]));
  fcntl(printed_pipe_.get(), F_SETFL, O_NONBLOCK);
  crash_report_.reset(moved_up(checked(memfd_create("report", MFD_CLOEXEC), "make a file")));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, child_socket.get(), kChannelDescriptor);
  posix_spawn_file_actions_adddup2(&actions, crash_report_.get(), kCrashReportDescriptor);
  if (!options().interactive) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, child_output.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child_output.get(), STDERR_FILENO);
  }
  const std::vector<std::string> environment = runner_environment(simulator_options);
  const int error =
      posix_spawnp(&id_, command[0].c_str(), &actions, nullptr, null_terminated(command).data(),
                   null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw InternalError("could not start " + command[0] + ": " + std::strerror(error));
  channel_.emplace(socket_.get(), [this](short events) { wait_for_socket(events); });
}

Process::~Process() {
  if (id_ < 0) return;
  socket_.reset();
  // A debugger or sanitizer around the runner still has something to say.
  if (options().interactive || !options().wrap_gpu.empty()) {
    wait_for_end();
    return;
  }
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::allow_seconds(double seconds) {
  deadline_ = Clock::now() + std::chrono::milliseconds(std::llround(1000 * seconds));
}

std::string Process::take_printed() {
  drain_printed();
  return std::exchange(printed_, {});
}

std::string Process::crash_report() const {
  const off_t size = lseek(crash_report_.get(), 0, SEEK_END);
  std::string text(std::min<std::size_t>(std::max<off_t>(size, 0), kMostCrashReportBytes), '\0');
  text.resize(std::max<ssize_t>(0, pread(crash_report_.get(), text.data(), text.size(), 0)));
  return text;
}

Process::Exit Process::wait_for_end() {
  constexpr auto kPatience = std::chrono::seconds(5);
  const auto give_up = Clock::now() + kPatience;
  int status = 0;
  bool killed = false;
  while (waitpid(id_, &status, WNOHANG) == 0) {
    killed = Clock::now() > give_up && !options().interactive;
    if (killed) kill(id_, SIGKILL);
    drain_printed();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  id_ = -1;
  if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status), .killed_by_judge = killed};
  // A sandbox reports its child's signal as shells do.
  constexpr int kSignalBase = 128;
  const int code = WEXITSTATUS(status);
  if (!options().wrap.empty() && code > kSignalBase && code < kSignalBase + SIGRTMIN) {
    return {.signal = code - kSignalBase};
  }
  return {.exit_status = code};
}

void Process::wait_for_socket(short events) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now());
  if (left.count() <= 0 && !options().interactive) throw TimedOut();
  std::array<pollfd, 2> watched = {{{socket_.get(), events, 0}, {printed_pipe_.get(), POLLIN, 0}}};
  poll(watched.data(), watched.size(), options().interactive ? -1 : static_cast<int>(left.count()));
  if (watched[1].revents != 0) drain_printed();
}

void Process::drain_printed() {
  // One read empties the pipe; more would let a flood of output outrun the deadline.
  std::array<char, 64 << 10> piece;
  const ssize_t size = read(printed_pipe_.get(), piece.data(), piece.size());
  if (size == 0) printed_pipe_.reset();
  if (size <= 0) return;
  printed_.append(piece.data(), std::min<std::size_t>(size, kMostPrintedBytes - printed_.size()));
}

}  // namespace warpbook
