#include "sim/runtime/memory/allocator.h"

namespace warpbook::sim::runtime {
namespace {

using model::HostCall;

std::string_view freeing_call(AllocatedBy allocated_by) {
  switch (allocated_by) {
    case AllocatedBy::kMalloc:
    case AllocatedBy::kMallocAsync:
      return "cudaFree";
    case AllocatedBy::kHostAlloc:
      return "cudaFreeHost";
    case AllocatedBy::kHostRegister:
      return "cudaHostUnregister";
    case AllocatedBy::kArray:
      return "cudaFreeArray";
    case AllocatedBy::kKernel:
      return "free";
    case AllocatedBy::kModule:
      break;
  }
  return "";
}

}  // namespace

void* Allocator::allocate(ApiCall& call, MemoryKind kind, std::uint64_t size, PinFlags flags) {
  streams_.captures().require_unsafe_calls_allowed(call);
  if (size == 0) return nullptr;
  const bool pinned = kind == MemoryKind::kPinned;
  Buffer& buffer = memory_.add(call, kind, pinned ? AllocatedBy::kHostAlloc : AllocatedBy::kMalloc,
                               size, call.device());
  buffer.pin_flags = flags;
  call.spend(pinned ? HostCall::kPin : HostCall::kMalloc, size);
  return buffer.pointer();
}

Buffer& Allocator::buffer_to_free(ApiCall& call, const void* pointer, AllocatedBy expected) {
  Buffer* const buffer = memory_.buffer_at(address_of(pointer));
  if (buffer == nullptr || buffer->allocated_by == AllocatedBy::kModule) {
    call.fail(CudaError::kInvalidValue, FindingType::kInvalidPointerFree);
  }
  const std::string right_call(freeing_call(buffer->allocated_by));
  const std::uint64_t offset = address_of(pointer) - buffer->base;
  if (offset == 0 && !buffer->freed && right_call == freeing_call(expected)) return *buffer;
  Finding finding =
      offset != 0
          ? call.finding(FindingType::kInvalidPointerFreeInterior, {{fact::kOffset, offset}})
      : buffer->freed
          ? call.finding(FindingType::kUseAfterFreeDoubleFree)
          : call.finding(FindingType::kInvalidPointerWrongFree, {{fact::kExpected, right_call}});
  buffer->describe(finding);
  call.fail(CudaError::kInvalidValue, std::move(finding));
}

void Allocator::wait_and_free(ApiCall& call, Buffer& buffer, HostCall cost) {
  streams_.captures().require_unsafe_calls_allowed(call);
  Timestamp idle =
      streams_.end_of_all_work(buffer.host_can_access() ? call.device() : buffer.device);
  // For order only: users are known only with checks on, and the modelled time must not differ.
  for (const WorkIdentity* user : races_.users(buffer, call.now())) {
    idle.order_after(streams_.end_of_all_work(user->device));
  }
  scheduler_.wait(call, idle);
  call.spend(cost, buffer.size);
  memory_.remove(call, buffer);
}

void Allocator::free_without_waiting(ApiCall& call, Buffer& buffer, const Timestamp& when) {
  races_.check_release(buffer, when, call.name(), call.site());
  memory_.remove(call, buffer);
}

void Allocator::free(ApiCall& call, const void* pointer) {
  streams_.captures().require_unsafe_calls_allowed(call);
  if (pointer == nullptr) return;
  Buffer& buffer = buffer_to_free(call, pointer, AllocatedBy::kMalloc);
  if (buffer.allocated_by == AllocatedBy::kMalloc)
    return wait_and_free(call, buffer, HostCall::kFree);
  call.spend(HostCall::kFree, buffer.size);
  free_without_waiting(call, buffer, call.now());
}

void Allocator::free_pinned(ApiCall& call, const void* pointer) {
  if (pointer == nullptr) return;
  wait_and_free(call, buffer_to_free(call, pointer, AllocatedBy::kHostAlloc), HostCall::kUnpin);
}

void Allocator::register_host(ApiCall& call, void* pointer, std::uint64_t size, PinFlags flags) {
  streams_.captures().require_unsafe_calls_allowed(call);
  memory_.adopt(call, pointer, size).pin_flags = flags;
  call.spend(HostCall::kRegister, size);
}

void Allocator::unregister_host(ApiCall& call, const void* pointer) {
  if (memory_.buffer_at(address_of(pointer)) == nullptr) {
    call.fail(CudaError::kHostMemoryNotRegistered, FindingType::kInvalidApiNotRegistered);
  }
  wait_and_free(call, buffer_to_free(call, pointer, AllocatedBy::kHostRegister),
                HostCall::kUnregister);
}

Stream& Allocator::stream_for_pool(ApiCall& call, Handle handle) {
  Stream& stream = streams_.at(call, handle);
  if (stream.capture) throw Unsupported(std::string(call.name()) + " in a graph");
  call.spend(HostCall::kMallocAsync);
  return stream;
}

void* Allocator::allocate_async(ApiCall& call, std::uint64_t size, Handle stream,
                                std::optional<int> device) {
  Stream& queue = stream_for_pool(call, stream);
  if (size == 0) return nullptr;
  streams_.captures().require_not_capturing(call, queue);
  Buffer& buffer = memory_.add(call, MemoryKind::kDevice, AllocatedBy::kMallocAsync, size,
                               device.value_or(queue.device));
  // It counts as a write of every byte, so it races with any use that does not wait for it.
  const auto claim = [&](const Placement&) {
    Outcome outcome;
    Footprint& all = outcome.footprints.emplace_back();
    all.buffer = buffer.shared_from_this();
    all.atomic_writes = all.writes = ByteSet({0, size});
    return outcome;
  };
  streams_.submit(call, queue, {TaskType::kEmpty, call.name(), call.site(), claim});
  return buffer.pointer();
}

void Allocator::free_async(ApiCall& call, const void* pointer, Handle stream) {
  if (pointer == nullptr) return;
  Stream& queue = stream_for_pool(call, stream);
  const Timestamp start = streams_.next_start(call, queue);
  Buffer& buffer = buffer_to_free(call, pointer, AllocatedBy::kMallocAsync);
  if (buffer.kind == MemoryKind::kManaged) {
    Finding finding =
        call.finding(FindingType::kInvalidPointerWrongFree, {{fact::kExpected, "cudaFree"}});
    buffer.describe(finding);
    call.fail(CudaError::kNotSupported, std::move(finding));
  }
  free_without_waiting(call, buffer, start);
  streams_.advance(queue, start);
}

}  // namespace warpbook::sim::runtime
