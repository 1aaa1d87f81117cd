// An allocation as the runtime sees it: its storage, and which of its bytes were ever written.
#pragma once

#include <memory>

#include "sim/core/finding.h"
#include "sim/core/memory.h"

namespace warpbook::sim::runtime {

// Zeroed memory that costs nothing until it is touched.
class Storage {
 public:
  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() { clear(); }

  std::byte* reset(std::uint64_t size);  // Null if the host has no room.
  void clear();

 private:
  void* block_ = nullptr;
  std::uint64_t mapped_bytes_ = 0;  // 0 if the block is from calloc.
};

// Which call made an allocation, and so which one must free it.
enum class Origin { kModule, kKernel, kMalloc, kMallocAsync, kArray, kHostAlloc, kRegister };

struct Buffer : Allocation, std::enable_shared_from_this<Buffer> {
  Origin origin = Origin::kModule;
  unsigned flags = 0;     // Of cudaHostAlloc or cudaHostRegister.
  std::uint64_t gap = 0;  // Unused addresses on each side.
  Storage storage;

  bool host_can_access() const {
    return kind == MemoryKind::kPinned || kind == MemoryKind::kManaged;
  }
  bool contains(std::uint64_t address, std::uint64_t count) const {
    return address - base <= size && count <= size - (address - base);
  }
  std::string label() const;  // Its name, or "#id".
  const char* memory_name() const;
  // Adds the facts and sites that tell the reader which buffer this is.
  void describe(Finding& finding) const;

  // A buffer that is defined up to some byte and no further has no map, until a kernel needs one.
  void set_defined(std::uint64_t offset, std::uint64_t count, bool is_defined);
  void drop_defined_map();
  void copy_defined(std::uint64_t offset, const Buffer* source, std::uint64_t source_offset,
                    std::uint64_t count);
  // `tracked_launch` differs from one launch to the next; 0 is one that does not track definedness.
  void prepare_for_kernel(std::uint64_t tracked_launch);
  // The host writes to managed memory unseen. So it starts out as a pattern, and whatever still
  // holds that pattern at a launch was never written.
  void poison();

 private:
  // The host writes unseen to memory that it can access, and variables start with a value.
  bool tracks_definedness() const {
    return kind == MemoryKind::kDevice || kind == MemoryKind::kHeap;
  }
  void make_defined_map();
  void find_poison(std::uint64_t tracked_launch);

  Storage defined_storage_;
  std::uint64_t defined_prefix_ = 0;  // While there is no map: how many bytes are defined.
  int poison_scans_left_ = 0;
  std::uint64_t scanned_for_launch_ = 0;
};

}  // namespace warpbook::sim::runtime
