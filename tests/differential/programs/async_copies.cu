// cp.async and mbarriers, as PTX and through the libraries that wrap them.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "mbarriers.h"
#include "samples.h"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

constexpr int kThreads = 96;
constexpr int kRounds = 5;

// Round by round, a block reads the rows of both blocks in turn.
__device__ const unsigned* row(const unsigned* in, int round) {
  return in + (blockIdx.x + round) % 2 * kThreads;
}
__device__ unsigned opposite() { return kThreads - 1 - threadIdx.x; }

__global__ void zero_fill(const unsigned* in, unsigned* out) {
  __shared__ __align__(16) unsigned cells[kThreads][12];
  const unsigned x = in[thread_index()];
  for (unsigned& cell : cells[threadIdx.x]) cell = x;
  const unsigned to = shared_address(cells[threadIdx.x]);
  const size_t from = __cvta_generic_to_global(in + x % 40 * 4);
  asm volatile(
      "{ .reg .pred ignore; setp.ne.u32 ignore, %5, 0;"
      "  cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
      "  cp.async.ca.shared::cta.global [%0+16], [%1+8], 8, %3;"
      "  cp.async.ca.shared.global [%0+24], [%1+4], 4, %4;"
      "  cp.async.ca.shared.global [%0+32], [%1+16], 16, ignore;"
      "  cp.async.wait_all; }" ::"r"(to),
      "l"(from), "r"(x % 17), "r"(x % 9), "r"(x % 5), "r"(x & 64)
      : "memory");
  unsigned digest = 0;
  for (const unsigned cell : cells[threadIdx.x]) digest = mix(digest, cell);
  out[thread_index()] = digest;
}

__global__ void three_stages(const unsigned* in, unsigned* out) {
  __shared__ unsigned stages[3][kThreads];
  unsigned digest = 0;
  for (int round = -2; round < kRounds; ++round) {
    __pipeline_wait_prior(1);
    __syncthreads();
    if (round + 2 < kRounds) {
      __pipeline_memcpy_async(&stages[(round + 2) % 3][threadIdx.x],
                              row(in, round + 2) + threadIdx.x, sizeof(unsigned));
    }
    __pipeline_commit();
    if (round >= 0) digest = mix(digest, stages[round % 3][opposite()]);
  }
  out[thread_index()] = digest;
}

// One thread takes a barrier through its states, and notes what each test says.
__global__ void barrier_states(const unsigned* in, unsigned* out) {
  __shared__ std::uint64_t barriers[kThreads];
  const unsigned barrier = shared_address(&barriers[threadIdx.x]);
  const unsigned count = 3 + in[thread_index()] % 1000;
  unsigned digest = 0;
  const auto note = [&] {
    digest = mix(digest, test_parity(barrier, 0) + 2 * test_parity(barrier, 1));
  };
  init_barrier(barrier, count);
  note();
  unsigned pending = 0, early = 0, late = 0;
  asm volatile(
      "{ .reg .b64 state; .reg .pred p;"
      "  mbarrier.arrive.noComplete.shared.b64 state, [%3], %4;"
      "  mbarrier.arrive_drop.noComplete.shared.b64 state, [%3], 1;"
      "  mbarrier.pending_count.b64 %0, state;"
      "  mbarrier.test_wait.shared.b64 p, [%3], state; selp.u32 %1, 1, 0, p;"
      "  mbarrier.arrive.shared.b64 state, [%3];"
      "  mbarrier.try_wait.shared.b64 p, [%3], state, 100000; selp.u32 %2, 1, 0, p; }"
      : "=&r"(pending), "=&r"(early), "=&r"(late)
      : "r"(barrier), "r"(count - 2)
      : "memory");
  digest = mix(digest, 4 * pending + 2 * early + late);
  note();
  asm volatile(
      "mbarrier.expect_tx.relaxed.cta.shared.b64 [%0], 48;"
      "mbarrier.arrive.shared.b64 _, [%0], %1;"
      "mbarrier.complete_tx.relaxed.cta.shared.b64 [%0], 16;" ::"r"(barrier),
      "r"(count - 1)
      : "memory");
  note();
  asm volatile("mbarrier.complete_tx.relaxed.cta.shared.b64 [%0], 32;" ::"r"(barrier) : "memory");
  note();
  asm volatile("mbarrier.inval.b64 [%0];" ::"l"(&barriers[threadIdx.x]) : "memory");
  out[thread_index()] = digest;
}

__global__ void copies_arrive(const unsigned* in, unsigned* out) {
  __shared__ unsigned tile[kThreads];
  __shared__ std::uint64_t full;
  if (threadIdx.x == 0) init_barrier(shared_address(&full), kThreads);
  __syncthreads();
  __pipeline_memcpy_async(&tile[threadIdx.x], row(in, 1) + threadIdx.x, sizeof(unsigned));
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared_address(&full))
               : "memory");
  if (wait_for(shared_address(&full), 0)) out[thread_index()] = tile[opposite()];
}

template <typename Size>
__global__ void barrier_memcpy(const unsigned* in, unsigned* out) {
  __shared__ __align__(16) unsigned tile[kThreads];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, kThreads);
  block.sync();
  unsigned digest = 0;
  for (int round = 0; round < kRounds; ++round) {
    cuda::memcpy_async(block, tile, row(in, round), Size(sizeof tile), barrier);
    barrier.arrive_and_wait();
    digest = mix(digest, tile[opposite()]);
    barrier.wait(barrier.arrive());
  }
  // The barrier orders global memory too.
  out[thread_index()] = digest;
  barrier.arrive_and_wait();
  digest = mix(digest, out[blockIdx.x * kThreads + opposite()]);
  barrier.arrive_and_wait();
  out[thread_index()] = digest;
}

__global__ void block_pipeline(const unsigned* in, unsigned* out) {
  __shared__ unsigned stages[2][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  unsigned digest = 0;
  for (int round = 0, fetched = 0; round < kRounds; ++round) {
    for (; fetched < kRounds && fetched < round + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stages[fetched % 2], row(in, fetched), sizeof stages[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    digest = mix(digest, stages[round % 2][opposite()]);
    pipeline.consumer_release();
  }
  out[thread_index()] = digest;
}

// Every third thread produces, so each warp has both roles.
__global__ void partitioned_pipeline(const unsigned* in, unsigned* out) {
  __shared__ unsigned stages[2][kThreads / 3];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const bool produces = threadIdx.x % 3 == 0;
  auto pipeline =
      cuda::make_pipeline(cg::this_thread_block(), &state,
                          produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  unsigned digest = 0;
  for (int round = 0; round < kRounds; ++round) {
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&stages[round % 2][threadIdx.x / 3], row(in, round) + threadIdx.x,
                         sizeof(unsigned), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      digest = mix(digest, stages[round % 2][opposite() / 3]);
      pipeline.consumer_release();
    }
  }
  out[thread_index()] = digest;
}

__global__ void group_memcpy(const unsigned* in, unsigned* out) {
  __shared__ __align__(16) unsigned stages[2][kThreads];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, stages[0], row(in, 0), sizeof stages[0]);
  cg::memcpy_async(block, stages[1], row(in, 1), sizeof stages[1]);
  cg::wait_prior<1>(block);
  const unsigned first = stages[0][opposite()];
  cg::wait(block);
  out[thread_index()] = mix(first, stages[1][opposite()]);
}

int main() {
  run_words("zero fill", zero_fill);
  run_words("three stages", three_stages);
  run_words("barrier states", barrier_states);
  run_words("copies arrive", copies_arrive);
  run_words("barrier memcpy", barrier_memcpy<size_t>);
  run_words("aligned barrier memcpy", barrier_memcpy<cuda::aligned_size_t<16>>);
  run_words("block pipeline", block_pipeline);
  run_words("partitioned pipeline", partitioned_pipeline);
  run_words("group memcpy", group_memcpy);
}
