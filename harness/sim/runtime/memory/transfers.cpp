#include "sim/runtime/memory/transfers.h"

#include <cstring>

namespace warpbook::sim::runtime {
namespace {

using model::WorkKind;

// A GPU takes a pageable copy up to this size along with the command, so the host need not wait.
constexpr std::uint64_t kInlineCopyBytes = 64 << 10;

template <typename Visit>
void for_each_row(Shape shape, const Visit& visit) {
  for (std::uint64_t slice = 0; slice < shape.depth; ++slice) {
    for (std::uint64_t row = 0; row < shape.height; ++row) visit(row, slice);
  }
}

bool is_empty(Shape shape) { return shape.width == 0 || shape.height == 0 || shape.depth == 0; }

}  // namespace

// A side of a transfer, found in memory.
struct Transfers::Side {
  Rows rows;
  std::uint64_t span = 0;    // From its first byte to its last.
  Buffer* buffer = nullptr;  // Null for pageable memory.

  bool on_device() const { return buffer != nullptr && buffer->kind != MemoryKind::kPinned; }
  bool host_can_access() const { return buffer == nullptr || buffer->host_can_access(); }
  // Within the buffer. For pageable memory, it is the address itself.
  std::uint64_t offset(std::uint64_t row, std::uint64_t slice) const {
    return rows.address - (buffer != nullptr ? buffer->base : 0) + row * rows.pitch +
           slice * rows.slice_pitch;
  }
  std::byte* at(std::uint64_t offset) const {
    return buffer != nullptr ? buffer->bytes + offset : reinterpret_cast<std::byte*>(offset);
  }
};

Transfers::Side Transfers::locate(ApiCall& call, Rows rows, Shape shape, const char* side) const {
  if ((shape.height > 1 || shape.depth > 1) && rows.pitch < shape.width) {
    call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiBadPitch,
              {{fact::kPitch, rows.pitch}, {fact::kWidth, shape.width}});
  }
  const std::uint64_t slice =
      saturating_sum(shape.width, saturating_product(shape.height - 1, rows.pitch));
  call.require_argument(shape.depth == 1 || rows.slice_pitch >= slice, "extent");
  const std::uint64_t span =
      saturating_sum(slice, saturating_product(shape.depth - 1, rows.slice_pitch));
  return {rows, span, memory_.checked_buffer(call, rows.address, span, side)};
}

std::string Transfers::label(const Side& side) const {
  return side.buffer != nullptr ? side.buffer->label() : memory_.pageable_name(side.rows.address);
}

void Transfers::add_footprint(Outcome& outcome, const Side& side, Shape shape,
                              ByteSet Footprint::*access) const {
  if (side.buffer == nullptr || !region_.options().checks) return;
  std::vector<Footprint>& all = outcome.footprints;
  if (all.empty() || all.back().buffer.get() != side.buffer) {
    all.emplace_back().buffer = side.buffer->shared_from_this();
  }
  for_each_row(shape, [&](std::uint64_t row, std::uint64_t slice) {
    const std::uint64_t offset = side.offset(row, slice);
    (all.back().*access).append({offset, offset + shape.width});
  });
}

void Transfers::check_direction(ApiCall& call, const Side& to, const Side& from,
                                Direction direction) {
  using enum Direction;
  static constexpr const char* kNames[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                           "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
  if (direction == kInferred) return;
  if (direction > kInferred) {
    call.fail(CudaError::kInvalidMemcpyDirection, FindingType::kInvalidApiBadArgument,
              {{fact::kArgument, "kind"}});
  }
  const bool to_device = direction == kHostToDevice || direction == kDeviceToDevice;
  const bool from_device = direction == kDeviceToHost || direction == kDeviceToDevice;
  const bool bad_destination = to_device ? to.buffer == nullptr : !to.host_can_access();
  const bool bad_source = from_device ? from.buffer == nullptr : !from.host_can_access();
  if (!bad_destination && !bad_source) return;
  if (!to.on_device() && !from.on_device()) {  // No direction would make this a device copy.
    call.fail(CudaError::kInvalidValue, FindingType::kInvalidPointerCopy,
              {{fact::kSide, bad_source ? "source" : "destination"}});
  }
  Finding finding = call.finding(FindingType::kInvalidApiWrongDirection,
                                 {{fact::kDirection, kNames[static_cast<int>(direction)]},
                                  {fact::kSource, from.on_device() ? "device" : "host"},
                                  {fact::kDestination, to.on_device() ? "device" : "host"}});
  // A GPU refuses only pageable memory as a device side. CUDA leaves the other cases undefined.
  if ((to_device && bad_destination) || (from_device && bad_source)) {
    call.fail(CudaError::kInvalidValue, std::move(finding));
  }
  region_.add(std::move(finding));
}

model::Work Transfers::copy_work(const Side& to, const Side& from, Shape shape,
                                 int stream_device) const {
  model::Work work;
  work.bytes = shape.width * shape.height * shape.depth;
  work.pageable = to.buffer == nullptr || from.buffer == nullptr;
  if (!from.on_device()) {
    work.kind = to.on_device() ? WorkKind::kCopyIn : WorkKind::kCopyOnHost;
    work.device = to.on_device() ? to.buffer->device : stream_device;
    return work;
  }
  work.device = from.buffer->device;
  if (!to.on_device()) {
    work.kind = WorkKind::kCopyOut;
  } else if (to.buffer->device == work.device) {
    work.kind = WorkKind::kCopyOnDevice;
  } else {
    work.kind = WorkKind::kCopyPeer;
    work.peer = to.buffer->device;
    work.direct = devices_.has_peer_access(work.device, work.peer) ||
                  devices_.has_peer_access(work.peer, work.device);
  }
  return work;
}

// Looks the memory up anew, since a graph may outlive it.
Outcome Transfers::run_copy(Rows destination, Rows source, Shape shape, const Placement& place) {
  const Side to = locate(place.call, destination, shape, "destination");
  const Side from = locate(place.call, source, shape, "source");
  copy_source_ = {source.address, saturating_sum(source.address, from.span)};
  for_each_row(shape, [&](std::uint64_t row, std::uint64_t slice) {
    const std::uint64_t to_offset = to.offset(row, slice);
    const std::uint64_t from_offset = from.offset(row, slice);
    copying_call_ = &place.call;
    std::memmove(to.at(to_offset), from.at(from_offset), shape.width);
    copying_call_ = nullptr;
    if (to.buffer != nullptr) {
      to.buffer->copy_defined(to_offset, from.buffer, from_offset, shape.width);
    }
  });

  Outcome outcome;
  outcome.work = copy_work(to, from, shape, place.device);
  outcome.source = label(from);
  outcome.destination = label(to);
  add_footprint(outcome, from, shape, &Footprint::reads);
  add_footprint(outcome, to, shape, &Footprint::writes);
  return outcome;
}

std::optional<Finding> Transfers::explain_crash(std::uint64_t address) const {
  if (copying_call_ == nullptr) return std::nullopt;
  const bool in_source = copy_source_.overlaps({address, address + 1});
  return copying_call_->finding(FindingType::kInvalidPointerCopy,
                                {{fact::kSide, in_source ? "source" : "destination"}});
}

Outcome Transfers::run_fill(Rows destination, int value, Shape shape, const Placement& place) {
  const Side to = locate(place.call, destination, shape, "destination");
  Buffer& buffer =
      memory_.checked_device_buffer(place.call, destination.address, to.span, "destination");
  for_each_row(shape, [&](std::uint64_t row, std::uint64_t slice) {
    std::memset(to.at(to.offset(row, slice)), value, shape.width);
    buffer.set_defined(to.offset(row, slice), shape.width, true);
  });
  Outcome outcome;
  model::Work& work = outcome.work.emplace();
  work.kind = WorkKind::kMemset;
  work.device = to.on_device() ? buffer.device : place.device;
  work.bytes = shape.width * shape.height * shape.depth;
  outcome.destination = label(to);
  add_footprint(outcome, to, shape, &Footprint::writes);
  return outcome;
}

void Transfers::copy(ApiCall& call, Rows destination, Rows source, Shape shape, Direction direction,
                     Queue queue) {
  Stream& stream = streams_.at(call, queue.stream);
  if (is_empty(shape)) return;
  const Side to = locate(call, destination, shape, "destination");
  const Side from = locate(call, source, shape, "source");
  check_direction(call, to, from, direction);
  const std::uint64_t distance =
      std::max(destination.address, source.address) - std::min(destination.address, source.address);
  if (distance != 0 && distance < shape.width) {  // A GPU accepts it, and may garble the bytes.
    region_.add(call.finding(FindingType::kInvalidApiOverlappingCopy));
  }

  const model::Work work = copy_work(to, from, shape, stream.device);
  const bool from_pageable = work.kind == WorkKind::kCopyIn && work.pageable;
  Task task{
      call.name(), call.site(),
      [=, this](const Placement& place) { return run_copy(destination, source, shape, place); },
      nullptr};
  if (queue.async && stream.capture) {
    call.spend(model::HostCall::kCaptureNode);
    return streams_.submit(call, stream, task);
  }
  call.spend(model::HostCall::kCopy, work.bytes);
  const Timestamp start = streams_.next_start(call, stream);
  const bool host_takes_part = to.host_can_access() || from.host_can_access();
  if (!queue.async && !host_takes_part && work.kind == WorkKind::kCopyPeer) {
    return streams_.submit_as_barrier(call, stream, task, {stream.device, work.device, work.peer});
  }
  task.staged = !queue.async && from_pageable && !to.host_can_access();
  streams_.submit(call, stream, task);

  const bool even_async_blocks = work.kind == WorkKind::kCopyOnHost || to.buffer == nullptr;
  if (task.staged) {
    scheduler_.wait(call, start);
  } else if (queue.async ? even_async_blocks : host_takes_part) {
    scheduler_.wait(call, stream.tail);
    call.spend(model::HostCall::kSynchronize);
  }
  // Staging the bytes in pinned memory takes the host's time, but promises nothing about order.
  if (from_pageable && work.bytes > kInlineCopyBytes) call.now().wait_until(stream.tail.seconds);
}

void Transfers::fill(ApiCall& call, Rows destination, int value, Shape shape, Queue queue) {
  Stream& stream = streams_.at(call, queue.stream);
  if (is_empty(shape)) return;
  const std::uint64_t span = locate(call, destination, shape, "destination").span;
  const Buffer& buffer =
      memory_.checked_device_buffer(call, destination.address, span, "destination");
  if (!queue.async) streams_.captures().require_not_capturing(call, stream);
  call.spend(stream.capture ? model::HostCall::kCaptureNode : model::HostCall::kMemset);
  const auto run = [=, this](const Placement& place) {
    return run_fill(destination, value, shape, place);
  };
  streams_.submit(call, stream, {call.name(), call.site(), run, nullptr});
  if (!queue.async && buffer.host_can_access()) scheduler_.wait(call, stream.tail);
}

void Transfers::prefetch(ApiCall& call, Handle stream) {
  call.spend(model::HostCall::kCopy);
  const auto nothing = [](const Placement&) { return Outcome{}; };
  streams_.submit(call, streams_.at(call, stream), {call.name(), {}, nothing, nullptr});
}

}  // namespace warpbook::sim::runtime
