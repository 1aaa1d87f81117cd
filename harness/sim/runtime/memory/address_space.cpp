#include "sim/runtime/memory/address_space.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace warpbook::sim::runtime {
namespace {

constexpr std::uint64_t kMiB = std::uint64_t{1} << 20;
constexpr std::size_t kRememberedFrees = 65536;
constexpr int kReservation = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

std::uint64_t end_of_gap(const Buffer& buffer) { return buffer.base + buffer.size + buffer.gap; }

}  // namespace

AddressSpace::AddressSpace(std::uint64_t reserved_bytes) {
  // Debuggers and sandboxes may allow less.
  for (; reserved_bytes >= kMiB; reserved_bytes /= 2) {
    void* const range = mmap(nullptr, reserved_bytes, PROT_NONE, kReservation, -1, 0);
    if (range == MAP_FAILED) continue;
    cursor_ = begin_ = reinterpret_cast<std::uint64_t>(range);
    end_ = begin_ + reserved_bytes;
    break;
  }
}

AddressSpace::~AddressSpace() { munmap(reinterpret_cast<void*>(begin_), end_ - begin_); }

int AddressSpace::pool(MemoryKind kind, int device) {
  if (kind == MemoryKind::kPinned) return 2 * kMaxDevices;
  return kind == MemoryKind::kHeap ? kMaxDevices + device : device;
}

// Goes round the range, so a freed address comes back only after all the others. 0 if it is full.
std::uint64_t AddressSpace::find_room(std::uint64_t span, std::uint64_t alignment) {
  for (bool wrapped = false;;) {
    const std::uint64_t start = round_up(cursor_, alignment);
    if (start + span > end_) {
      if (wrapped) return 0;
      wrapped = true;
      cursor_ = begin_;
      continue;
    }
    auto next = buffers_.lower_bound(start);
    if (next != buffers_.begin() && end_of_gap(*std::prev(next)->second) > start) --next;
    while (next != buffers_.end() && next->first < start + span && next->second->freed) {
      next = buffers_.erase(next);
    }
    if (next == buffers_.end() || next->first >= start + span) {
      cursor_ = start + span;
      return start;
    }
    cursor_ = end_of_gap(*next->second);
  }
}

Buffer* AddressSpace::allocate(MemoryKind kind, AllocatedBy allocated_by, int device,
                               std::uint64_t size) {
  if (size > end_ - begin_) return nullptr;
  // The same low address bits on every run, so that no count depends on where the range lies.
  const std::uint64_t alignment = kind == MemoryKind::kHeap ? 4096 : 2 * kMiB;
  auto buffer = std::make_shared<Buffer>();
  // In a buffer this large an int index can overflow, and then lands up to its size before it.
  const std::uint64_t widest_gap = size > INT32_MAX ? size : 256 * kMiB;
  buffer->gap = round_up(std::clamp(size, alignment, widest_gap), alignment);
  const std::uint64_t start = find_room(size + 2 * buffer->gap, alignment);
  if (start == 0) return nullptr;
  buffer->base = start + buffer->gap;
  buffer->size = size;
  buffer->kind = kind;
  buffer->allocated_by = allocated_by;
  buffer->device = device;
  if (buffer->host_can_access()) {
    buffer->bytes = reinterpret_cast<std::byte*>(buffer->base);
    if (mprotect(buffer->bytes, size, PROT_READ | PROT_WRITE) != 0) return nullptr;
    if (size >= 2 * kMiB) madvise(buffer->bytes, size, MADV_HUGEPAGE);
  } else {
    buffer->bytes = buffer->storage.reset(size);
    if (buffer->bytes == nullptr) return nullptr;
  }
  return &insert(std::move(buffer));
}

Buffer& AddressSpace::adopt(void* host_memory, std::uint64_t size, int device) {
  auto buffer = std::make_shared<Buffer>();
  buffer->base = reinterpret_cast<std::uint64_t>(host_memory);
  buffer->bytes = static_cast<std::byte*>(host_memory);
  buffer->size = size;
  buffer->kind = MemoryKind::kPinned;
  buffer->allocated_by = AllocatedBy::kHostRegister;
  buffer->device = device;
  return insert(std::move(buffer));
}

Buffer& AddressSpace::insert(std::shared_ptr<Buffer> buffer) {
  buffer->id = next_id_++;
  used_[pool(buffer->kind, buffer->device)] += buffer->size;
  const std::uint64_t start = buffer->base - buffer->gap;
  return *(buffers_[start] = std::move(buffer));
}

void AddressSpace::release(Buffer& buffer) {
  if (buffer.freed) return;
  used_[pool(buffer.kind, buffer.device)] -= buffer.size;
  buffer.freed = true;
  buffer.bytes = nullptr;
  if (buffer.allocated_by == AllocatedBy::kHostRegister) {
    buffers_.erase(std::uint64_t{buffer.base});  // It is ordinary host memory again.
    return;
  }
  if (buffer.host_can_access()) {
    void* const pages = reinterpret_cast<void*>(buffer.base);
    if (mmap(pages, buffer.size, PROT_NONE, kReservation | MAP_FIXED, -1, 0) == MAP_FAILED) {
      mprotect(pages, buffer.size, PROT_NONE);
    }
  }
  buffer.storage.clear();
  buffer.drop_defined_map();
  freed_.push_back(buffer.weak_from_this());
}

void AddressSpace::trim() {
  for (; freed_.size() > kRememberedFrees; freed_.pop_front()) {
    const std::shared_ptr<Buffer> oldest = freed_.front().lock();
    if (oldest && find(oldest->base) == oldest.get()) buffers_.erase(oldest->base - oldest->gap);
  }
}

Buffer* AddressSpace::find(std::uint64_t address) const {
  const auto next = buffers_.upper_bound(address);
  if (next == buffers_.begin()) return nullptr;
  Buffer* const buffer = std::prev(next)->second.get();
  return address < end_of_gap(*buffer) ? buffer : nullptr;
}

bool AddressSpace::overlaps_buffer(std::uint64_t address, std::uint64_t size) const {
  const auto next = buffers_.upper_bound(address);
  return find(address) != nullptr || (next != buffers_.end() && next->first - address < size);
}

std::vector<Buffer*> AddressSpace::live_buffers() const {
  std::vector<Buffer*> live;
  for (const auto& [start, buffer] : buffers_) {
    if (!buffer->freed) live.push_back(buffer.get());
  }
  std::sort(live.begin(), live.end(), [](Buffer* a, Buffer* b) { return a->id < b->id; });
  return live;
}

}  // namespace warpbook::sim::runtime
