#include "judge/gpu_lock.h"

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
  if (file < 0) throw InternalError("could not open " + path + ": " + std::strerror(errno));
  return file;
}

void lock(const Descriptor& file, int mode) {
  while (flock(file.get(), mode) != 0) {
    if (errno != EINTR)
      throw InternalError(std::string("could not lock the GPU: ") + std::strerror(errno));
  }
}

}  // namespace

GpuLock::GpuLock() {
  // Judges of every release must agree on these names.
  queue_.reset(open_lock_file("card-queue"));
  gpu_.reset(open_lock_file("card"));
  make_shared();
}

void GpuLock::make_exclusive() {
  lock(gpu_, LOCK_UN);
  lock(queue_, LOCK_SH);
  lock(gpu_, LOCK_EX);
}

void GpuLock::make_shared() {
  lock(gpu_, LOCK_UN);
  lock(queue_, LOCK_UN);
  lock(queue_, LOCK_EX);
  lock(gpu_, LOCK_SH);
  lock(queue_, LOCK_UN);
}

}  // namespace warpbook
