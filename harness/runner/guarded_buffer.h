// Device or host memory that frees itself, with a poisoned guard zone on each side.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "protocol/faults.h"
#include "warpbook/driver.h"

namespace warpbook {

class CudaFailure : public InternalError {
 public:
  CudaFailure(cudaError_t status, const std::string& action);
  cudaError_t status() const { return status_; }

 private:
  cudaError_t status_;
};

class GuardedBuffer {
 public:
  // Contents pass through in pieces, so that no second copy of a large buffer is ever held.
  using Fill = std::function<void(std::span<std::byte> piece)>;
  using Inspect = std::function<void(std::span<const std::byte> piece)>;

  GuardedBuffer(Memory memory, std::size_t bytes);
  ~GuardedBuffer();
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;

  void* data() const { return start_ + guard_; }
  std::size_t size() const { return size_; }
  bool on_host() const { return memory_ != Memory::kDevice; }

  void write(const Fill& fill) { write_range(guard_, size_, fill); }
  void read(const Inspect& inspect) const { read_range(guard_, size_, inspect); }
  void poison();

  // The offset from data() of the first guard byte that has changed, if any.
  std::optional<std::int64_t> damaged_guard() const;

 private:
  void write_range(std::size_t first, std::size_t bytes, const Fill& fill);
  void read_range(std::size_t first, std::size_t bytes, const Inspect& inspect) const;

  Memory memory_;
  std::size_t size_;
  std::size_t guard_;
  std::byte* start_ = nullptr;
};

}  // namespace warpbook
