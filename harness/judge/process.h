// A runner's process: its channel, what it prints, and how it ended.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "protocol/channel.h"

namespace warpbook {

class TimedOut : public std::runtime_error {
 public:
  TimedOut() : std::runtime_error("the runner ran out of time") {}
};

class Descriptor {
 public:
  Descriptor() = default;
  ~Descriptor() { reset(); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }
  void reset(int number = -1);

 private:
  int number_ = -1;
};

class Process {
 public:
  Process(const std::vector<std::string>& command, const std::string& simulator_options);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Throws TimedOut once the deadline has passed.
  const Channel& channel() const { return *channel_; }
  void allow_seconds(double seconds);

  // What it printed since the last call of this, up to a limit.
  std::string take_printed();
  // The report that the simulator left when the process died, or nothing.
  std::string crash_report() const;

  struct Exit {
    int signal = 0;
    int exit_status = 0;
    bool killed_by_judge = false;
  };
  // For a process that has closed its channel. One that lingers is killed.
  Exit wait_for_end();

 private:
  void wait_for_socket(short events);
  void drain_printed();

  pid_t id_ = -1;
  Descriptor socket_, printed_pipe_, crash_report_;
  std::optional<Channel> channel_;
  std::chrono::steady_clock::time_point deadline_;
  std::string printed_;
};

}  // namespace warpbook
