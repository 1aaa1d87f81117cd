// The objects that a program creates, holds by a handle and must destroy.
#pragma once

#include "sim/runtime/calls/api_call.h"

namespace warpbook::sim::runtime {

using Handle = std::uint64_t;

struct Resource {
  int device = 0;
  HostSite created_at;  // Empty if the program need not destroy it.
};

// All tables share one, so a stale handle or one of the wrong type is always caught.
class HandleCounter {
 public:
  Handle next() { return last_ += 16; }
  void begin_region() { last_before_region_ = last_; }
  bool is_from_this_region(Handle handle) const { return handle > last_before_region_; }

 private:
  Handle last_ = 0x1000;
  Handle last_before_region_ = 0;
};

// `T` is a Resource. `what` names it in findings, and `error` is what a bad handle gives.
template <typename T>
class HandleTable {
 public:
  HandleTable(HandleCounter& counter, const char* what,
              CudaError error = CudaError::kInvalidResourceHandle)
      : counter_(counter), what_(what), error_(error) {}

  // The object then belongs to the caller's current device.
  Handle add(ApiCall& call, T object) {
    object.device = call.device();
    object.created_at = call.site();
    return objects_.emplace(counter_.next(), std::move(object)).first->first;
  }

  T* find(Handle handle) {
    const auto entry = objects_.find(handle);
    return entry == objects_.end() ? nullptr : &entry->second;
  }

  // `at` and `erase` fail the call for an unknown handle.
  T& at(ApiCall& call, Handle handle) {
    T* const object = find(handle);
    if (object == nullptr)
      call.fail(error_, FindingType::kInvalidApiBadHandle, {{fact::kHandle, what_}});
    return *object;
  }

  void erase(ApiCall& call, Handle handle) {
    at(call, handle);
    erase(handle);
  }

  void erase(Handle handle) { objects_.erase(handle); }

  std::vector<Handle> on_device(int device) const {
    std::vector<Handle> handles;
    for (const auto& [handle, object] : objects_) {
      if (object.device == device) handles.push_back(handle);
    }
    return handles;
  }

  void erase_on_device(int device) {
    std::erase_if(objects_, [device](const auto& entry) { return entry.second.device == device; });
  }

  void report_leaks(Region& region) const {
    for (const auto& [handle, object] : objects_) {
      if (!counter_.is_from_this_region(handle) || object.created_at.empty()) continue;
      Finding leak(FindingType::kLeakHandle, {host_site("created", object.created_at)},
                   {{fact::kHandle, what_}});
      leak.is_note = region.is_whole_program();
      region.add(std::move(leak));
    }
  }

  auto begin() { return objects_.begin(); }
  auto end() { return objects_.end(); }

 private:
  HandleCounter& counter_;
  const char* what_;
  CudaError error_;
  std::map<Handle, T> objects_;
};

}  // namespace warpbook::sim::runtime
