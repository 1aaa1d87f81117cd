#include "judge/baseline_ahead.h"

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "judge/options.h"

namespace warpbook {
namespace {

struct BaselineTime {
  std::string call;
  double seconds = 0;
  WARPBOOK_RECORD(call, seconds)
};

std::string in_this_test(const std::string& call) {
  return testing::UnitTest::GetInstance()->current_test_info()->name() + call;
}

std::string read_to_end(int socket) {
  std::string text;
  std::array<char, 256> piece{};
  for (ssize_t size = 0; (size = read(socket, piece.data(), piece.size())) > 0;) {
    text.append(piece.data(), size);
  }
  return text;
}

std::string& received() {
  static std::string text;
  return text;
}

}  // namespace

void hand_baseline_over(const std::string& call, double modelled_seconds) {
  const std::string text = records::encoded(BaselineTime{in_this_test(call), modelled_seconds});
  if (write(options().baseline_to, text.data(), text.size()) > 0) {
    read_to_end(options().baseline_to);
  }
}

void release_baseline() {
  if (options().baseline_from < 0) return;
  shutdown(options().baseline_from, SHUT_WR);
  received() += read_to_end(options().baseline_from);
}

std::optional<double> take_baseline_over(const std::string& call) {
  release_baseline();
  const records::Json message = records::parse(std::exchange(received(), {}));
  if (!message) return std::nullopt;
  const auto time = records::decoded<BaselineTime>(message);
  return time.call == in_this_test(call) ? std::optional(time.seconds) : std::nullopt;
}

}  // namespace warpbook
