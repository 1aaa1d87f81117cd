// The inputs that your function gets, and the result that it must give.
#pragma once

#include <map>
#include <sstream>

#include "warpbook/check.h"

inline void greet(warpbook::Trial& trial) {
  const int blocks = trial.size().x, threads = trial.size().y;
  trial.number("blocks", blocks);
  trial.number("threads", threads);
  trial.run();

  const std::string& printed = trial.printed();
  const std::size_t returned = printed.find("hello_threads has returned.");
  trial.expect(printed.find("Hello", returned) == std::string::npos,
               "The host waits for the kernel, so every line is out before the function returns.",
               "the host did not wait, and a greeting came after the return");

  std::map<std::string, int> times;
  std::istringstream lines(printed.substr(0, returned));
  int greetings = 0;
  for (std::string line; std::getline(lines, line); ++times[line]) {
    greetings += line.starts_with("Hello") ? 1 : 0;
  }
  for (int block = 0; block < blocks; ++block) {
    for (int thread = 0; thread < threads; ++thread) {
      const std::string line =
          "Hello from thread " + std::to_string(thread) + " of block " + std::to_string(block);
      trial.expect(times[line] == 1, "\"" + line + "\" appears once, on a line of its own.",
                   std::to_string(times[line]) + " such lines");
    }
  }
  trial.expect(greetings == blocks * threads, "No other thread says hello.",
               std::to_string(greetings) + " greetings");
}
