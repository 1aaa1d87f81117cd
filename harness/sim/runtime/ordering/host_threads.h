// The program's host threads, and the happens-before order that synchronisation gives them.
#pragma once

#include <pthread.h>

#include <deque>
#include <list>
#include <map>

#include "sim/model/model.h"
#include "sim/runtime/calls/cuda_error.h"
#include "sim/runtime/options.h"
#include "sim/runtime/ordering/timestamp.h"

namespace warpbook::sim::runtime {

// Which unsafe calls a stream capture forbids. In the order of cudaStreamCaptureMode.
enum class CaptureMode { kGlobal, kThreadLocal, kRelaxed };

struct HostThread {
  int number = 0;  // For reports.
  Timestamp now;
  int device = 0;
  CudaError last_error = CudaError::kSuccess;
  CaptureMode capture_mode = CaptureMode::kGlobal;
  std::array<std::uint64_t, kMaxDevices> default_streams{};  // Per-thread: handles, or 0.
  int failed_polls = 0;
  bool in_host_function = false;
  bool finished = false;
  pthread_t id{};
};

class HostThreads {
 public:
  // For the main thread, and any other whose creation was not seen.
  HostThread& add() { return threads_.emplace_back(); }
  HostThread& add_child(const HostThread& parent);
  // Orders `joiner` after the finished thread `id`. Returns that thread's default streams.
  std::vector<std::uint64_t> join(HostThread& joiner, pthread_t id);
  const std::list<HostThread>& all() const { return threads_; }

  // A semaphore, barrier or condition passes on both order and modelled time.
  void release(const HostThread& thread, const void* object);
  void acquire(HostThread& thread, const void* object);
  void lock(HostThread& thread, const void* mutex);
  void unlock(const HostThread& thread, const void* mutex);
  // An atomic passes on order only. These return whether any vector clock changed.
  bool release_atomic(const HostThread& thread, const void* atomic);
  bool acquire_atomic(HostThread& thread, const void* atomic);

  void begin_region();

 private:
  struct SyncObject {
    Timestamp released;
    std::deque<model::Span> critical_sections;  // A mutex's latest, in modelled time.
    double locked_at = 0;
  };

  std::list<HostThread> threads_;
  std::map<const void*, SyncObject> sync_objects_;
  int last_number_ = 0;
};

}  // namespace warpbook::sim::runtime
