// The socket between a judge and a runner: the records of messages.h, some followed by raw bytes.
#pragma once

#include <cstddef>
#include <functional>

#include "protocol/record.h"

namespace warpbook {

// Where a runner finds the socket, and a file for the simulator's report should it die.
inline constexpr int kChannelDescriptor = 3;
inline constexpr int kCrashReportDescriptor = 4;

class ChannelClosed : public std::runtime_error {
 public:
  ChannelClosed() : std::runtime_error("the other process has gone") {}
};

// Something that no runner of ours sends, so the answer's code has written into the socket.
class BadMessage : public AnswerError {
 public:
  using AnswerError::AnswerError;
};

class Channel {
 public:
  // With `wait`, the socket is never blocked on: wait(POLLIN or POLLOUT) is called instead.
  explicit Channel(int socket, std::function<void(short events)> wait = nullptr);

  void send(const records::Record auto& message) const { send_text(records::encoded(message)); }
  // For records::decoded or decoded_if. Throws BadMessage.
  records::Json receive() const;
  void send_bytes(const void* bytes, std::size_t size) const;
  void receive_bytes(void* bytes, std::size_t size) const;

 private:
  void send_text(const std::string& text) const;
  std::size_t bytes_moved(long result, short events) const;

  int socket_;
  std::function<void(short events)> wait_;
};

}  // namespace warpbook
