// The program's ways to allocate and free: what each one checks, waits for and costs.
#pragma once

#include "sim/runtime/memory/memory.h"
#include "sim/runtime/streams/streams.h"

namespace warpbook::sim::runtime {

class Allocator {
 public:
  Allocator(Memory& memory, Streams& streams, Scheduler& scheduler, StreamRaceChecker& races)
      : memory_(memory), streams_(streams), scheduler_(scheduler), races_(races) {}

  // Device, managed or pinned memory. Null if `size` is 0.
  void* allocate(ApiCall& call, MemoryKind kind, std::uint64_t size, PinFlags flags = {});
  void free(ApiCall& call, const void* pointer);
  void free_pinned(ApiCall& call, const void* pointer);
  void register_host(ApiCall& call, void* pointer, std::uint64_t size, PinFlags flags);
  void unregister_host(ApiCall& call, const void* pointer);

  // Stream-ordered memory, from the pool of `device` or else of the stream's own device.
  void* allocate_async(ApiCall& call, std::uint64_t size, Handle stream,
                       std::optional<int> device = {});
  void free_async(ApiCall& call, const void* pointer, Handle stream);

  // Waits for the device and for all that use the buffer, as cudaFree does, and then frees it.
  void wait_and_free(ApiCall& call, Buffer& buffer, model::HostCall cost);

 private:
  Buffer& buffer_to_free(ApiCall& call, const void* pointer, AllocatedBy expected);
  void free_without_waiting(ApiCall& call, Buffer& buffer, const Timestamp& when);
  Stream& stream_for_pool(ApiCall& call, Handle handle);

  Memory& memory_;
  Streams& streams_;
  Scheduler& scheduler_;
  StreamRaceChecker& races_;
};

}  // namespace warpbook::sim::runtime
