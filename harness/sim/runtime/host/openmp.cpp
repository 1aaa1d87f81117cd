// Wraps the functions of GCC's OpenMP library that order threads. It synchronises with futexes of
// its own, which the wrappers in threads.cpp do not see.
#include <dlfcn.h>

#include <utility>

#include "sim/runtime/host/thread_order.h"

// Named outright, since a linker drops the library if these wrappers are all that a program calls.
#define WARPBOOK_LIBGOMP(name)                                                              \
  ([] {                                                                                     \
    static void* const real = dlsym(dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL), #name); \
    return reinterpret_cast<decltype(&(name))>(real);                                       \
  }())

namespace warpbook::sim::runtime {
namespace {

using Outlined = void (*)(void*);

// The threads of one parallel region. Only the addresses of the chars matter: each is a sync
// object.
struct Team {
  Outlined body = nullptr;
  void* data = nullptr;
  char fork = 0, join = 0, ordered = 0;
  // Used in turn, so a thread that is slow to leave one is not ordered after those at the next.
  char barriers[2] = {};
};

struct Membership {
  Team* team = nullptr;
  unsigned barriers_passed = 0;
};

constinit thread_local Membership membership;
constinit char unnamed_critical = 0, atomic_lock = 0;

void run_in_team(void* given) {
  Team& team = *static_cast<Team*>(given);
  const Membership outer = std::exchange(membership, {&team, 0});
  after_acquire(&team.fork);
  team.body(team.data);
  before_release(&team.join);
  membership = outer;
}

template <typename Start, typename... Rest>
void run_parallel(Start start, Outlined body, void* data, Rest... rest) {
  Team team{body, data};
  before_release(&team.fork);
  start(run_in_team, &team, rest...);
  after_acquire(&team.join);
}

// Orders the team for as long as it is in scope.
class TeamBarrier {
 public:
  TeamBarrier() {
    if (membership.team != nullptr) {
      object_ = &membership.team->barriers[membership.barriers_passed++ % 2];
    }
    before_release(object_);
  }
  TeamBarrier(const TeamBarrier&) = delete;
  TeamBarrier& operator=(const TeamBarrier&) = delete;
  ~TeamBarrier() { after_acquire(object_); }

 private:
  const void* object_ = &membership;  // Outside a region, a thread waits for itself.
};

const void* ordered_section() {
  return membership.team != nullptr ? &membership.team->ordered : &unnamed_critical;
}

}  // namespace
}  // namespace warpbook::sim::runtime

using namespace warpbook::sim::runtime;

// NOLINTBEGIN(bugprone-macro-parentheses): these stamp out functions.
#define WARPBOOK_LOOP_WITH_CHUNKS(name)                                                        \
  void name(Outlined body, void* data, unsigned threads, long start, long end, long step,      \
            long chunk, unsigned flags) {                                                      \
    run_parallel(WARPBOOK_LIBGOMP(name), body, data, threads, start, end, step, chunk, flags); \
  }
#define WARPBOOK_LOOP(name)                                                               \
  void name(Outlined body, void* data, unsigned threads, long start, long end, long step, \
            unsigned flags) {                                                             \
    run_parallel(WARPBOOK_LIBGOMP(name), body, data, threads, start, end, step, flags);   \
  }
#define WARPBOOK_BARRIER(Result, name) \
  Result name() {                      \
    const TeamBarrier barrier;         \
    return WARPBOOK_LIBGOMP(name)();   \
  }
#define WARPBOOK_SECTION(enter, leave, object) \
  void enter() {                               \
    WARPBOOK_LIBGOMP(enter)();                 \
    after_lock(object);                        \
  }                                            \
  void leave() {                               \
    before_unlock(object);                     \
    WARPBOOK_LIBGOMP(leave)();                 \
  }
#define WARPBOOK_LOCK(set, unset)  \
  void set(void* lock) {           \
    WARPBOOK_LIBGOMP(set)(lock);   \
    after_lock(lock);              \
  }                                \
  void unset(void* lock) {         \
    before_unlock(lock);           \
    WARPBOOK_LIBGOMP(unset)(lock); \
  }
#define WARPBOOK_TRY_LOCK(name)                    \
  int name(void* lock) {                           \
    const int held = WARPBOOK_LIBGOMP(name)(lock); \
    if (held != 0) after_lock(lock);               \
    return held;                                   \
  }
#define WARPBOOK_TASK_LOOP(name, Index)                                                       \
  void name(Outlined body, void* data, void* copy, long size, long alignment, unsigned flags, \
            unsigned long tasks, int priority, Index start, Index end, Index step) {          \
    constexpr unsigned kMayDefer = 1 << 10;                                                   \
    const auto real = WARPBOOK_LIBGOMP(name);                                                 \
    real(body, data, copy, size, alignment, flags & ~kMayDefer, tasks, priority, start, end,  \
         step);                                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(readability-identifier-naming): GCC chose these names.
extern "C" {

void GOMP_parallel(Outlined body, void* data, unsigned threads, unsigned flags) {
  run_parallel(WARPBOOK_LIBGOMP(GOMP_parallel), body, data, threads, flags);
}

void GOMP_parallel_sections(Outlined body, void* data, unsigned threads, unsigned count,
                            unsigned flags) {
  run_parallel(WARPBOOK_LIBGOMP(GOMP_parallel_sections), body, data, threads, count, flags);
}

WARPBOOK_LOOP_WITH_CHUNKS(GOMP_parallel_loop_dynamic)
WARPBOOK_LOOP_WITH_CHUNKS(GOMP_parallel_loop_guided)
WARPBOOK_LOOP_WITH_CHUNKS(GOMP_parallel_loop_nonmonotonic_dynamic)
WARPBOOK_LOOP_WITH_CHUNKS(GOMP_parallel_loop_nonmonotonic_guided)
WARPBOOK_LOOP_WITH_CHUNKS(GOMP_parallel_loop_static)
WARPBOOK_LOOP(GOMP_parallel_loop_runtime)
WARPBOOK_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
WARPBOOK_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

WARPBOOK_BARRIER(void, GOMP_barrier)
WARPBOOK_BARRIER(void, GOMP_loop_end)
WARPBOOK_BARRIER(void, GOMP_sections_end)
WARPBOOK_BARRIER(bool, GOMP_barrier_cancel)
WARPBOOK_BARRIER(bool, GOMP_loop_end_cancel)
WARPBOOK_BARRIER(bool, GOMP_sections_end_cancel)

WARPBOOK_SECTION(GOMP_critical_start, GOMP_critical_end, &unnamed_critical)
WARPBOOK_SECTION(GOMP_atomic_start, GOMP_atomic_end, &atomic_lock)
WARPBOOK_SECTION(GOMP_ordered_start, GOMP_ordered_end, ordered_section())
WARPBOOK_LOCK(GOMP_critical_name_start, GOMP_critical_name_end)
WARPBOOK_LOCK(omp_set_lock, omp_unset_lock)
WARPBOOK_LOCK(omp_set_nest_lock, omp_unset_nest_lock)
WARPBOOK_TRY_LOCK(omp_test_lock)
WARPBOOK_TRY_LOCK(omp_test_nest_lock)

// Each task runs at once, on the thread that makes it. OpenMP allows that, and it needs no order.
void GOMP_task(Outlined body, void* data, void* copy, long size, long alignment, bool /*may_defer*/,
               unsigned flags, void** depend, int priority, void* detach) {
  const auto real = WARPBOOK_LIBGOMP(GOMP_task);
  real(body, data, copy, size, alignment, false, flags, depend, priority, detach);
}

WARPBOOK_TASK_LOOP(GOMP_taskloop, long)
WARPBOOK_TASK_LOOP(GOMP_taskloop_ull, unsigned long long)

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
