#include "protocol/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdint>

namespace warpbook {
namespace {

constexpr std::uint32_t kLargestMessage = 64 << 20;

}  // namespace

Channel::Channel(int socket, std::function<void(short)> wait)
    : socket_(socket), wait_(std::move(wait)) {}

void Channel::send_text(const std::string& text) const {
  // The other side would take this for the answer's doing.
  if (text.size() > kLargestMessage) throw InternalError("a report is too long to hand over");
  const auto size = static_cast<std::uint32_t>(text.size());
  const std::string frame = std::string(reinterpret_cast<const char*>(&size), sizeof size) + text;
  send_bytes(frame.data(), frame.size());
}

records::Json Channel::receive() const {
  std::uint32_t size = 0;
  receive_bytes(&size, sizeof size);
  if (size > kLargestMessage) throw BadMessage("a message is too long");
  std::string text(size, '\0');
  receive_bytes(text.data(), size);
  records::Json message = records::parse(text);
  if (!message) throw BadMessage("a message is not a JSON object");
  return message;
}

void Channel::send_bytes(const void* bytes, std::size_t size) const {
  const int flags = MSG_NOSIGNAL | (wait_ ? MSG_DONTWAIT : 0);
  for (std::size_t done = 0; done < size;) {
    const char* next = static_cast<const char*>(bytes) + done;
    done += bytes_moved(::send(socket_, next, size - done, flags), POLLOUT);
  }
}

void Channel::receive_bytes(void* bytes, std::size_t size) const {
  const int flags = wait_ ? MSG_DONTWAIT : 0;
  for (std::size_t done = 0; done < size;) {
    char* next = static_cast<char*>(bytes) + done;
    done += bytes_moved(::recv(socket_, next, size - done, flags), POLLIN);
  }
}

std::size_t Channel::bytes_moved(long result, short events) const {
  if (result > 0) return result;
  if (result < 0 && errno == EINTR) return 0;
  if (result == 0 || errno != EAGAIN || !wait_) throw ChannelClosed();
  wait_(events);
  return 0;
}

}  // namespace warpbook
