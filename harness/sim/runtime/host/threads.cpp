// Wraps the C library's thread functions, to carry order and modelled time between threads.
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "sim/runtime/api/process.h"
#include "sim/runtime/host/thread_order.h"

namespace warpbook::sim::runtime {
namespace {

// Before glibc 2.36, dlsym picks the oldest version of a function. On x86-64, the oldest condition
// variables have another layout than the program's.
void* find_in_libc(const char* name) {
  const bool has_two_layouts = std::string_view(name).starts_with("pthread_cond_");
  void* const newer = has_two_layouts ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : nullptr;
  return newer != nullptr ? newer : dlsym(RTLD_NEXT, name);
}

// The C library's own function. Looked up without a static's guard, which might itself lock a
// mutex.
#define WARPBOOK_REAL(name)                                                           \
  ([] {                                                                               \
    static constinit std::atomic<void*> real{nullptr};                                \
    if (real.load(std::memory_order_relaxed) == nullptr) real = find_in_libc(#name);  \
    return reinterpret_cast<decltype(&(name))>(real.load(std::memory_order_relaxed)); \
  }())

// Atomics share a few sync objects, by address. That saves memory, and can only hide a race.
constexpr std::size_t kAtomicSlots = 31;

constinit std::atomic<bool> has_threads{false};

bool is_tracked() { return has_threads.load(std::memory_order_relaxed) && !inside_runtime; }

enum AtomicRole { kRelease, kAcquire };

void pass_order(const volatile void* atomic, AtomicRole role) {
  static constinit thread_local std::uint64_t passed_at[kAtomicSlots][2] = {};
  if (!is_tracked()) return;
  const std::uint64_t slot = reinterpret_cast<std::uint64_t>(atomic) % kAtomicSlots;
  if (passed_at[slot][role] == clocks_version) return;
  const ProcessLock lock(/*may_change_clocks=*/false);
  HostThreads& threads = instance().threads();
  const auto* const object = reinterpret_cast<const void*>(slot);
  const bool changed = role == kAcquire ? threads.acquire_atomic(this_thread(), object)
                                        : threads.release_atomic(this_thread(), object);
  if (changed) ++clocks_version;
  passed_at[slot][role] = clocks_version;
}

template <typename Wait>
int wait_for_condition(pthread_mutex_t* mutex, const Wait& wait) {
  before_unlock(mutex);
  const int result = wait();
  if (result == 0) after_acquire(mutex);
  after_lock(mutex);
  return result;
}

void pass_time(double seconds) {
  if (inside_runtime) return;
  const ProcessLock lock;
  this_thread().now.seconds += seconds;
}

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
  HostThread* thread;

  ~ThreadStart() {  // Also runs if the thread leaves by pthread_exit.
    const ProcessLock lock;
    thread->finished = true;
  }
};

void* run_thread(void* given) {
  const std::unique_ptr<ThreadStart> start(static_cast<ThreadStart*>(given));
  {
    const ProcessLock lock;
    set_this_thread(*start->thread);
    start->thread->id = pthread_self();
  }
  return start->function(start->argument);
}

HostThread& make_child_thread() {
  const ProcessLock lock;
  return instance().threads().add_child(this_thread());
}

void after_join(pthread_t id) {
  const ProcessLock lock;
  instance().join_thread(this_thread(), id);
}

}  // namespace

void before_release(const void* object) {
  if (!is_tracked()) return;
  const ProcessLock lock;
  instance().threads().release(this_thread(), object);
}

void after_acquire(const void* object) {
  if (!is_tracked()) return;
  const ProcessLock lock;
  instance().threads().acquire(this_thread(), object);
}

void after_lock(const void* mutex) {
  if (!is_tracked()) return;
  const ProcessLock lock;
  instance().threads().lock(this_thread(), mutex);
}

void before_unlock(const void* mutex) {
  if (!is_tracked()) return;
  const ProcessLock lock;
  instance().threads().unlock(this_thread(), mutex);
}

void release_atomic(const volatile void* address) { pass_order(address, kRelease); }
void acquire_atomic(const volatile void* address) { pass_order(address, kAcquire); }

}  // namespace warpbook::sim::runtime

using namespace warpbook::sim::runtime;

extern "C" {

int pthread_create(pthread_t* id, const pthread_attr_t* attributes, void* (*function)(void*),
                   void* argument) noexcept {
  if (inside_runtime) return WARPBOOK_REAL(pthread_create)(id, attributes, function, argument);
  auto* const start = new (std::nothrow) ThreadStart{function, argument, &make_child_thread()};
  if (start == nullptr) return EAGAIN;
  has_threads = true;
  const int result = WARPBOOK_REAL(pthread_create)(id, attributes, run_thread, start);
  if (result != 0) delete start;
  return result;
}

int pthread_join(pthread_t id, void** value) {
  const int result = WARPBOOK_REAL(pthread_join)(id, value);
  if (result == 0 && is_tracked()) after_join(id);
  return result;
}

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  const int result = WARPBOOK_REAL(pthread_mutex_lock)(mutex);
  if (result == 0) after_lock(mutex);
  return result;
}

int pthread_mutex_trylock(pthread_mutex_t* mutex) noexcept {
  const int result = WARPBOOK_REAL(pthread_mutex_trylock)(mutex);
  if (result == 0) after_lock(mutex);
  return result;
}

int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  before_unlock(mutex);
  return WARPBOOK_REAL(pthread_mutex_unlock)(mutex);
}

int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return wait_for_condition(mutex,
                            [&] { return WARPBOOK_REAL(pthread_cond_wait)(condition, mutex); });
}

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                           const timespec* until) {
  return wait_for_condition(
      mutex, [&] { return WARPBOOK_REAL(pthread_cond_timedwait)(condition, mutex, until); });
}

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* until) {
  return wait_for_condition(
      mutex, [&] { return WARPBOOK_REAL(pthread_cond_clockwait)(condition, mutex, clock, until); });
}

int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  before_release(barrier);
  const int result = WARPBOOK_REAL(pthread_barrier_wait)(barrier);
  after_acquire(barrier);
  return result;
}

int sem_post(sem_t* semaphore) noexcept {
  before_release(semaphore);
  return WARPBOOK_REAL(sem_post)(semaphore);
}

int sem_wait(sem_t* semaphore) {
  const int result = WARPBOOK_REAL(sem_wait)(semaphore);
  if (result == 0) after_acquire(semaphore);
  return result;
}

// Sleeping advances modelled time, so work can end meanwhile. It orders nothing.
int nanosleep(const timespec* duration, timespec* remaining) {
  const timespec asked = *duration;
  const int result = WARPBOOK_REAL(nanosleep)(duration, remaining);
  if (result == 0) {
    pass_time(static_cast<double>(asked.tv_sec) + 1e-9 * static_cast<double>(asked.tv_nsec));
  }
  return result;
}

int usleep(useconds_t microseconds) {
  pass_time(1e-6 * microseconds);
  return WARPBOOK_REAL(usleep)(microseconds);
}

unsigned sleep(unsigned seconds) {
  pass_time(seconds);
  return WARPBOOK_REAL(sleep)(seconds);
}

}  // extern "C"
