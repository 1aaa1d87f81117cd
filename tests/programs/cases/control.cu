// Barriers, warp masks, hangs and the simulator's limits. Never run these on a GPU.
#include <cassert>

#include "cases.h"

__global__ void barrier_on_each_side(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = 1;
    __syncthreads();  // <- barrier_on_each_side
    out[threadIdx.x] += out[threadIdx.x + 1];
  } else {
    atomicAdd(&out[threadIdx.x], 2);
    __syncthreads();  // <- barrier_on_each_side
  }
}
CASE(barrier_on_each_side, "barrier-divergence") {
  barrier_on_each_side<<<1, 64>>>(Array<int>(64));
  return true;
}

__global__ void uneven_loop(int* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    out[i] = 1;
    __syncthreads();  // <- uneven_loop
  }
  out[128 + threadIdx.x] = 2;
  __syncthreads();  // <- uneven_loop
}
CASE(uneven_loop, "barrier-divergence") {
  uneven_loop<<<1, 64>>>(Array<int>(192), 96);
  return true;
}

__global__ void barrier_in_a_uniform_branch(int* out) {
  if (blockIdx.x == 1) __syncthreads();
  out[global_index()] = __syncthreads_count(threadIdx.x < 5);
}
CASE(barrier_in_a_uniform_branch, "none") {
  Array<int> out(128);
  barrier_in_a_uniform_branch<<<2, 64>>>(out);
  return out.at(127) == 5;
}

__global__ void uneven_loop_then_exit(int* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    out[i] = 1;
    __syncthreads();
  }
}
CASE(uneven_loop_then_exit, "none") {
  Array<int> out(100);
  uneven_loop_then_exit<<<1, 64>>>(out, 100);
  return out.at(99) == 1;
}

__global__ void caller_not_in_mask(int* out) {
  out[threadIdx.x] = __shfl_sync(0xffff, threadIdx.x, 0);  // <- caller_not_in_mask
}
CASE(caller_not_in_mask, "warp-mask") {
  caller_not_in_mask<<<1, 32>>>(Array<int>(32));
  return true;
}

__global__ void full_mask_in_a_branch(int* out) {
  int v = threadIdx.x;
  if (threadIdx.x < 16) v += __shfl_xor_sync(kAll, v, 1);  // <- full_mask_in_a_branch
  __syncthreads();                                         // <- full_mask_in_a_branch
  out[threadIdx.x] = v;
}
CASE(full_mask_in_a_branch, "warp-mask|barrier-divergence") {
  full_mask_in_a_branch<<<1, 32>>>(Array<int>(32));
  return true;
}

__global__ void shuffle_from_exited_lanes(int* out, int n) {
  if (threadIdx.x >= n) return;
  int v = 1;
  for (int step = 16; step > 0; step /= 2)
    v += __shfl_down_sync(kAll, v, step);  // <- shuffle_from_exited_lanes
  if (threadIdx.x == 0) *out = v;
}
CASE(shuffle_from_exited_lanes, "warp-mask") {
  shuffle_from_exited_lanes<<<1, 32>>>(Array<int>(1), 20);
  return true;
}

__global__ void last_warp_is_partial(int* out) {
  int v = 1;
  for (int step = 16; step > 0; step /= 2)
    v += __shfl_down_sync(kAll, v, step);  // <- last_warp_is_partial
  if (threadIdx.x % 32 == 0) atomicAdd(out, v);
}
CASE(last_warp_is_partial, "warp-mask") {
  last_warp_is_partial<<<1, 48>>>(Array<int>(1));
  return true;
}

__global__ void undefined_lanes_never_used(int* out) {
  int v = threadIdx.x;
  if (threadIdx.x >= 16) return;
  for (int step = 8; step > 0; step /= 2) v += __shfl_down_sync(0xffff, v, step);
  if (threadIdx.x == 0) *out = v;
}
CASE(undefined_lanes_never_used, "none") {
  Array<int> out(1);
  undefined_lanes_never_used<<<1, 32>>>(out);
  return out.at(0) == 120;
}

__global__ void vote_after_early_return(unsigned* out, int n) {
  if (threadIdx.x >= n) return;
  out[threadIdx.x] = __ballot_sync(kAll, true);
}
CASE(vote_after_early_return, "none") {
  Array<unsigned> out(32);
  vote_after_early_return<<<1, 32>>>(out, 4);
  return out.at(0) == 15;
}

__global__ void shuffles_meet_across_branches(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = __shfl_xor_sync(kAll, 10, 1);
  } else {
    atomicAdd(&out[threadIdx.x], __shfl_xor_sync(kAll, 20, 1));
  }
}
CASE(shuffles_meet_across_branches, "none") {
  Array<int> out(32);
  shuffles_meet_across_branches<<<1, 32>>>(out);
  return out.at(0) == 20 && out.at(1) == 10;
}

__global__ void stride_of_zero(int* out, int n, int stride) {
  for (int i = threadIdx.x; i < n; i += stride) out[i] += 1;  // <- stride_of_zero
}
CASE(stride_of_zero, "hang") {
  stride_of_zero<<<1, 32>>>(Array<int>(64), 64, 0);
  return true;
}

__global__ void endless_loop_in_a_large_grid(int* out) {
  for (unsigned k = 7; k < 8 || *out >= 0; --k) {  // <- endless_loop_in_a_large_grid
    atomicAdd(&out[1 + k % 8], 1);                 // <- endless_loop_in_a_large_grid
  }
}
CASE(endless_loop_in_a_large_grid, "hang") {
  endless_loop_in_a_large_grid<<<4096, 256>>>(Array<int>(9));
  return true;
}

__global__ void halving_never_ends(int* out, int start) {
  for (int half = start; half >= 0; half /= 2) {  // <- halving_never_ends
    out[threadIdx.x] += half;                     // <- halving_never_ends
    __syncthreads();                              // <- halving_never_ends
  }
}
CASE(halving_never_ends, "hang") {
  halving_never_ends<<<1, 256>>>(Array<int>(256), 128);
  return true;
}

__global__ void flag_never_set(volatile int* flag) {
  while (*flag == 0) {  // <- flag_never_set
  }
}
CASE(flag_never_set, "hang") {
  flag_never_set<<<64, 256>>>(Array<int>(1));
  return true;
}

__global__ void grid_barrier_beyond_residency(int* arrived) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {  // <- grid_barrier_beyond_residency
    }
  }
  __syncthreads();  // <- grid_barrier_beyond_residency
}
CASE(grid_barrier_beyond_residency, "hang") {
  grid_barrier_beyond_residency<<<2000, 1024>>>(Array<int>(1));
  return true;
}

__global__ void barrier_inside_a_lock(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {  // <- barrier_inside_a_lock
  }
  __syncthreads();  // <- barrier_inside_a_lock
  atomicExch(lock, 0);
}
CASE(barrier_inside_a_lock, "hang|barrier-divergence") {
  barrier_inside_a_lock<<<1, 64>>>(Array<int>(1));
  return true;
}

__global__ void printf_for_ever(int* out, int n) {
  for (int i = 0; i < n; ++i)
    printf("thread %d is at %d\n", threadIdx.x, i += *out);  // <- printf_for_ever
}
CASE(printf_for_ever, "hang|output-flood") {
  Array<int> step(1);
  cudaMemset(step, 0xff, sizeof(int));
  printf_for_ever<<<8, 256>>>(step, 10);
  return true;
}

__device__ int depth(int n, int* out) {                              // <- runaway_recursion
  return n == *out ? 0 : depth(n + 2, out) * depth(n + 4, out) + 1;  // <- runaway_recursion
}
__global__ void runaway_recursion(int* out) { *out = depth(1, out); }  // <- runaway_recursion
CASE(runaway_recursion, "stack-overflow") {
  runaway_recursion<<<1, 32>>>(Array<int>(1));
  return true;
}

__global__ void billions_of_threads(int* out, int n) {
  if (blockIdx.x < n) out[global_index()] = 1;
}
CASE(billions_of_threads, "unsupported") {
  Array<int> out(1024);
  billions_of_threads<<<1 << 22, 1024>>>(out, 1);  // <- billions_of_threads
  return true;
}

__global__ void endless_arithmetic(float* out) {
  float x = *out;
  while (x != 0.3f) x = x < 1 ? x + 0.25f : 0;  // <- endless_arithmetic
  *out = x;
}
CASE(endless_arithmetic, "hang") {
  endless_arithmetic<<<1, 1>>>(Array<float>(1));
  return true;
}

__global__ void far_too_much_work(unsigned* out, int rounds) {
  unsigned state = global_index();
  for (int k = 0; k < rounds; ++k) state = state * state + 1;
  atomicAdd(out, state);
}
CASE(far_too_much_work, "unsupported") {
  far_too_much_work<<<100000, 256>>>(Array<unsigned>(1), 100000);  // <- far_too_much_work
  return true;
}

CASE(huge_allocation_handled, "none") {
  float* data;
  return cudaMalloc(&data, size_t{1} << 42) == cudaErrorMemoryAllocation;
}

__global__ void huge_allocation_ignored(float* data) {
  data[threadIdx.x] = 1;  // <- huge_allocation_ignored
}
CASE(huge_allocation_ignored, "invalid-pointer") {
  float* data = nullptr;
  cudaMalloc(&data, size_t{1} << 42);
  huge_allocation_ignored<<<1, 32>>>(data);
  return true;
}

__global__ void failed_assertion(const int* in) {
  assert(in[threadIdx.x] > 0);  // <- failed_assertion
}
CASE(failed_assertion, "assert") {
  failed_assertion<<<1, 32>>>(Array<int>(32));
  cudaDeviceSynchronize();
  return true;
}

__global__ void long_but_finite(unsigned* out, int rounds) {
  unsigned state = 1;
  for (int k = 0; k < rounds; ++k) state = state * 1664525u + 1013904223u;
  *out = state | 1;
}
CASE(long_but_finite, "none") {
  Array<unsigned> out(1);
  long_but_finite<<<1, 1>>>(out, 2000000);
  return out.at(0) % 2 == 1;
}

__global__ void waits_on_the_clock(int* out) {
  const long long start = clock64();
  while (clock64() - start < 100000) {
  }
  *out = 1;
}
CASE(waits_on_the_clock, "none") {
  Array<int> out(1);
  waits_on_the_clock<<<1, 1>>>(out);
  return out.at(0) == 1;
}
