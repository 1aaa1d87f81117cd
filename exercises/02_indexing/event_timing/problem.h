// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline void time_work(warpbook::Trial& trial) {
  const int repeats = trial.size().x;
  trial.number("repeats", repeats);
  trial.number("bytes", trial.random().integer(3 << 20, 6 << 20));
  trial.run();

  const double runs = trial.reported("runs");
  trial.expect(runs > repeats,
               "The work runs once to warm up, and then " + std::to_string(repeats) + " more.",
               warpbook::number_text(runs) + " in all");
  // However busy the machine is, a true average lies between these two.
  const double least = trial.reported("quickest run");
  const double most = trial.reported("all after the warm-up") / repeats;
  const double result = trial.reported("milliseconds");
  trial.expect(result >= 0.9 * least && result <= 1.1 * most,
               "The result is the device's average time for a warm run, about " +
                   warpbook::number_text(least) + " ms.",
               warpbook::number_text(result) + " ms");
}
