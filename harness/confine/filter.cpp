#include "filter.h"

#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdint>
#include <span>

#include "checked.h"

namespace warpbook::confine {
namespace {

// Stands for the process's own id, which is unknown when the filter is compiled.
constexpr std::uint32_t kOwnId = 0x7E1F7E1F;

}  // namespace

Filter::Filter(const std::string& hexadecimal)
    : program_(hexadecimal.size() / (2 * sizeof(sock_filter))) {
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(program_));
  if (bytes.empty() || 2 * bytes.size() != hexadecimal.size()) {
    throw std::invalid_argument("the filter is incomplete");
  }
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::byte>(std::stoi(hexadecimal.substr(2 * i, 2), nullptr, 16));
  }
  for (sock_filter& step : program_) {
    if (step.code == (BPF_JMP | BPF_JEQ | BPF_K) && step.k == kOwnId) step.k = getpid();
  }
}

void Filter::load() const {
  const sock_fprog whole{static_cast<unsigned short>(program_.size()),
                         const_cast<sock_filter*>(program_.data())};
  checked(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L), "seccomp");
  checked(prctl(PR_SET_SECCOMP, long{SECCOMP_MODE_FILTER}, &whole), "seccomp");
}

void Filter::offer_on(int descriptor) const {
  const int file = checked(memfd_create("filter", 0), "seccomp");
  const auto size = static_cast<ssize_t>(program_.size() * sizeof(sock_filter));
  if (checked(pwrite(file, program_.data(), size, 0), "seccomp") != size) {
    throw std::runtime_error("the filter was cut short");
  }
  if (file == descriptor) return;
  checked(dup2(file, descriptor), "seccomp");
  close(file);
}

}  // namespace warpbook::confine
