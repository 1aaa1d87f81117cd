// Keeps every other judge on this machine off the GPU while a call is being timed.
#pragma once

#include "judge/process.h"

namespace warpbook {

// Held from construction to destruction, and shared with other judges unless made exclusive.
class GpuLock {
 public:
  GpuLock();

  void make_exclusive();
  void make_shared();

 private:
  // Timed calls hold the queue together, and sharers wait until it is empty. So timed calls go in
  // one batch and the slow uploads between them in the next, instead of all taking turns.
  Descriptor queue_, gpu_;
};

}  // namespace warpbook
