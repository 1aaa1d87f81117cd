#include "sim/runtime/ordering/host_threads.h"

namespace warpbook::sim::runtime {
namespace {

constexpr std::size_t kRememberedCriticalSections = 64;

bool pass_order(const Timestamp& from, Timestamp& to) {
  if (to.happens_after(from)) return false;
  to.order_after(from);
  return true;
}

}  // namespace

HostThread& HostThreads::add_child(const HostThread& parent) {
  HostThread& child = add();
  child.number = ++last_number_;
  child.now = parent.now;
  return child;
}

std::vector<std::uint64_t> HostThreads::join(HostThread& joiner, pthread_t id) {
  std::vector<std::uint64_t> streams;
  threads_.remove_if([&](const HostThread& thread) {
    if (!thread.finished || pthread_equal(thread.id, id) == 0) return false;
    joiner.now.wait_for(thread.now);
    streams.insert(streams.end(), thread.default_streams.begin(), thread.default_streams.end());
    return true;
  });
  return streams;
}

void HostThreads::release(const HostThread& thread, const void* object) {
  sync_objects_[object].released.wait_for(thread.now);
}

void HostThreads::acquire(HostThread& thread, const void* object) {
  thread.now.wait_for(sync_objects_[object].released);
}

// Which thread really gets a mutex first is luck. So a thread is delayed only if the mutex is held
// at its own modelled time, and not because another thread has run ahead.
void HostThreads::lock(HostThread& thread, const void* mutex) {
  SyncObject& object = sync_objects_[mutex];
  Timestamp& now = thread.now;
  now.order_after(object.released);
  for (bool delayed = true; delayed;) {
    delayed = false;
    for (const model::Span& held : object.critical_sections) {
      if (now.seconds < held.start || now.seconds >= held.end) continue;
      now.seconds = held.end;
      delayed = true;
    }
  }
  object.locked_at = now.seconds;
}

void HostThreads::unlock(const HostThread& thread, const void* mutex) {
  SyncObject& object = sync_objects_[mutex];
  object.released.wait_for(thread.now);
  if (thread.now.seconds <= object.locked_at) return;
  auto& sections = object.critical_sections;
  sections.push_back({object.locked_at, thread.now.seconds});
  if (sections.size() > kRememberedCriticalSections) sections.pop_front();
}

bool HostThreads::release_atomic(const HostThread& thread, const void* atomic) {
  return pass_order(thread.now, sync_objects_[atomic].released);
}

bool HostThreads::acquire_atomic(HostThread& thread, const void* atomic) {
  return pass_order(sync_objects_[atomic].released, thread.now);
}

void HostThreads::begin_region() {
  for (HostThread& thread : threads_) thread.now.seconds = 0;
  sync_objects_.clear();
  last_number_ = 0;
}

}  // namespace warpbook::sim::runtime
