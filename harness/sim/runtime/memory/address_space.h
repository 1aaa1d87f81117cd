// The one address space that all devices share with the host.
#pragma once

#include <deque>

#include "sim/runtime/memory/buffer.h"
#include "sim/runtime/options.h"

namespace warpbook::sim::runtime {

// Buffers lie far apart in a reserved range. Only those that the host may use are mapped there,
// so the host faults on a device pointer.
class AddressSpace {
 public:
  explicit AddressSpace(std::uint64_t reserved_bytes = std::uint64_t{1} << 42);
  AddressSpace(const AddressSpace&) = delete;
  AddressSpace& operator=(const AddressSpace&) = delete;
  ~AddressSpace();

  Buffer* allocate(MemoryKind kind, AllocatedBy allocated_by, int device,
                   std::uint64_t size);  // Or null.
  Buffer& adopt(void* host_memory, std::uint64_t size, int device);
  void release(Buffer& buffer);
  // Drops the oldest records of freed buffers. No kernel may be running.
  void trim();

  // Live or freed; an address in the gap around a buffer finds it too.
  Buffer* find(std::uint64_t address) const;
  bool reserves(std::uint64_t address) const { return address >= begin_ && address < end_; }
  bool overlaps_buffer(std::uint64_t address, std::uint64_t size) const;
  std::vector<Buffer*> live_buffers() const;  // Oldest first.
  std::uint32_t next_id() const { return next_id_; }

  // Bytes in use where memory of this kind comes from: the device, its heap, or the host.
  std::uint64_t used(MemoryKind kind, int device) const { return used_[pool(kind, device)]; }

 private:
  static int pool(MemoryKind kind, int device);
  std::uint64_t find_room(std::uint64_t span, std::uint64_t alignment);
  Buffer& insert(std::shared_ptr<Buffer> buffer);

  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  std::uint64_t cursor_ = 0;
  std::map<std::uint64_t, std::shared_ptr<Buffer>> buffers_;  // By where their leading gap starts.
  std::deque<std::weak_ptr<Buffer>> freed_;
  std::array<std::uint64_t, 2 * kMaxDevices + 1> used_{};
  std::uint32_t next_id_ = 1;
};

}  // namespace warpbook::sim::runtime
