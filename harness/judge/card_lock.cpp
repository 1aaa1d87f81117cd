#include "judge/card_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>

#include "judge/events.h"

namespace warpbook {
namespace {

// In /tmp whatever TMPDIR says, because every user of the machine must meet at the same file.
int open_lock_file(const std::string& name) {
  constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW;
  constexpr mode_t kReadableByAll = 0444;
  const std::string path = "/tmp/warpbook-" + name + ".lock";
  int file = open(path.c_str(), kFlags | O_CREAT | O_EXCL, kReadableByAll);
  if (file >= 0) {
    fchmod(file, kReadableByAll);  // In spite of the umask.
  } else {
    file = open(path.c_str(), kFlags);
  }
  if (file < 0) throw Fault("could not open " + path + ": " + std::strerror(errno));
  return file;
}

void lock(const Descriptor& file, int mode) {
  while (flock(file.get(), mode) != 0) {
    if (errno != EINTR)
      throw Fault(std::string("could not lock the card: ") + std::strerror(errno));
  }
}

}  // namespace

CardLock::CardLock() {
  queue_.reset(open_lock_file("card-queue"));
  card_.reset(open_lock_file("card"));
  make_shared();
}

void CardLock::make_exclusive() {
  lock(card_, LOCK_UN);
  lock(queue_, LOCK_SH);
  lock(card_, LOCK_EX);
}

void CardLock::make_shared() {
  lock(card_, LOCK_UN);
  lock(queue_, LOCK_UN);
  lock(queue_, LOCK_EX);
  lock(card_, LOCK_SH);
  lock(queue_, LOCK_UN);
}

}  // namespace warpbook
