// The PTX of mbarriers, for the programs that copy asynchronously.
#pragma once

#include <cstdint>

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

__device__ inline void init_barrier(unsigned barrier, unsigned count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(count) : "memory");
}

__device__ inline void arrive(unsigned barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

__device__ inline void arrive_expecting(unsigned barrier, unsigned bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

__device__ inline unsigned test_parity(unsigned barrier, unsigned parity) {
  unsigned done = 0;
  asm volatile(
      "{ .reg .pred p; mbarrier.test_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], %2;"
      "  selp.u32 %0, 1, 0, p; }"
      : "=r"(done)
      : "r"(barrier), "r"(parity)
      : "memory");
  return done;
}

// Gives up in the end, so that a wrong count of bytes cannot hang the GPU that records.
__device__ inline bool wait_for(unsigned barrier, unsigned parity) {
  for (const long long start = clock64(); clock64() - start < 2'000'000'000;) {
    if (test_parity(barrier, parity)) return true;
  }
  return false;
}

__device__ inline void fence_async_proxy() { asm volatile("fence.proxy.async;" ::: "memory"); }

__device__ inline void finish_bulk_stores() {
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}
