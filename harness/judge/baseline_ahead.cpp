#include "judge/baseline_ahead.h"

#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <utility>

#include "judge/options.h"

namespace warpbook {
namespace {

std::string in_this_test(const std::string& call) {
  return testing::UnitTest::GetInstance()->current_test_info()->name() + call;
}

}  // namespace

// Up to PIPE_BUF bytes arrive whole or not at all.
void hand_baseline_over(const std::string& call, double modelled_seconds) {
  const std::string text =
      nlohmann::json{{"call", in_this_test(call)}, {"seconds", modelled_seconds}}.dump();
  _exit(write(options().baseline_to, text.data(), text.size()) < 0 ? 2 : 0);
}

void wait_for_baseline() {
  pollfd readable{options().baseline_from, POLLIN, 0};
  if (readable.fd >= 0) poll(&readable, 1, /*timeout=*/-1);
}

std::optional<double> take_baseline_over(const std::string& call) {
  static bool taken = false;
  if (options().baseline_from < 0 || std::exchange(taken, true)) return std::nullopt;
  std::array<char, PIPE_BUF> text{};
  const ssize_t size = read(options().baseline_from, text.data(), text.size());
  if (size <= 0) return std::nullopt;
  const auto message =
      nlohmann::json::parse(text.data(), text.data() + size, nullptr, /*allow_exceptions=*/false);
  if (!message.is_object() || message.at("call") != in_this_test(call)) return std::nullopt;
  return message.at("seconds").get<double>();
}

}  // namespace warpbook
