// What every API function shares: the lock, the error rules, and the ways to fail.
#pragma once

#include "sim/runtime/host_site.h"
#include "sim/runtime/state.h"

namespace warpbook::sim::runtime {


template <typename T>
FactValue number(T value) {
  return static_cast<std::int64_t>(value);
}

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

// Thrown to end the current call with this result.
struct CallFailed {
  cudaError_t error;
};

enum class CallKind {
  kWork,   // Fails once a kernel's fault has been seen.
  kQuery,  // Answers regardless.
};

// The current call, on the thread that holds the lock.
struct Call {
  const char* name = "";
  HostSite frames;  // Found when first needed.
  const char* role = "call";
  cudaError_t result = cudaSuccess;

  const HostSite& site();
};
Call& current_call();

cudaError_t run_call(const char* name, CallKind kind, void (*body)(const void*),
                     const void* closure);

// Runs the body of an API function.
template <typename Body>
cudaError_t api(const char* name, const Body& body, CallKind kind = CallKind::kWork) {
  return run_call(
      name, kind, [](const void* closure) { (*static_cast<const Body*>(closure))(); }, &body);
}

template <typename Body>
cudaError_t query(const char* name, const Body& body) {
  return api(name, body, CallKind::kQuery);
}

// A finding that points at the current call.
Finding call_finding(const char* kind, const char* problem, Facts facts = {});
[[noreturn]] void fail(cudaError_t error, Finding finding);
[[noreturn]] void misuse(cudaError_t error, const char* problem, Facts facts = {});
// For errors that right programs provoke and handle.
[[noreturn]] void fail_with_note(cudaError_t error, const char* problem, Facts facts = {});
void require_argument(bool is_valid, const char* argument);
void require_device(int device);

// The place where a call returns a value.
template <typename T>
T& output(T* pointer, const char* argument) {
  require_argument(pointer != nullptr, argument);
  return *pointer;
}

// Charges the calling thread's clock.
void spend(model::HostCall call, std::uint64_t amount = 0);

inline Device& current_device() { return state().devices[this_thread().device]; }

[[noreturn]] void bad_handle(const char* what);

template <typename T>
T& look_up(Handles<T>& objects, std::uint64_t handle, const char* what) {
  const auto entry = objects.find(handle);
  if (entry == objects.end()) bad_handle(what);
  return entry->second;
}

template <typename Handle, typename T>
T& create(Handles<T>& objects, Handle& handle) {
  const std::uint64_t value = state().next_handle += 16;
  if constexpr (std::is_pointer_v<Handle>) {
    handle = reinterpret_cast<Handle>(value);
  } else {
    handle = value;
  }
  T& object = objects[value];
  object.device = this_thread().device;
  object.created_at = current_call().site();
  return object;
}

}  // namespace warpbook::sim::runtime
