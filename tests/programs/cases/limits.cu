// Local arrays, the stack and the heap; addresses far from any buffer; long loops and endless ones.
#include <cooperative_groups.h>

#include <cuda/barrier>

#include "cases.h"

__device__ __noinline__ void fill(int* values, int first, int count) {
  for (int k = first; k < first + count; ++k) values[k] = k;  // <- past_a_local_array
}
__global__ void three_local_arrays(int* out, int first, int count) {
  int low[8], middle[8], high[8];
  fill(low, 0, 8);
  fill(high, 0, 8);
  fill(middle, first, count);  // <- past_a_local_array
  *out = low[*out] + middle[count - 2] + high[7 - *out];
}
CASE(past_a_local_array, "out-of-bounds/write") {
  three_local_arrays<<<1, 32>>>(Array<int>(1), 0, 9);
  return true;
}
CASE(local_arrays_filled_exactly, "none") {
  Array<int> out(1);
  three_local_arrays<<<1, 1>>>(out, 0, 8);
  return out.at(0) == 13;
}

__global__ void before_a_local_array(int* out, int n) {
  int squares[6], cubes[6];
  for (int k = 0; k < n; ++k) squares[k] = k * k, cubes[k] = k * k * k;
  out[0] = squares[out[1]] + cubes[out[1] - 1];  // <- before_a_local_array
}
CASE(before_a_local_array, "out-of-bounds/read") {
  before_a_local_array<<<1, 1>>>(Array<int>(2), 6);
  return true;
}

__device__ __noinline__ int nested(int depth, const int* step) {
  return depth == 0 ? 0 : nested(depth - 1, step) * 3 % 7 + *step;  // <- past_the_default_stack
}
__global__ void recurse(int* step, int depth) { step[1] = nested(depth, step); }
CASE(within_the_default_stack, "none") {
  recurse<<<1, 1>>>(Array<int>(2), 24);
  return true;
}
CASE(past_the_default_stack, "stack-overflow/stack-size") {
  recurse<<<1, 1>>>(Array<int>(2), 200);
  return true;
}
CASE(within_a_raised_stack, "none") {
  cudaDeviceSetLimit(cudaLimitStackSize, 8192);
  recurse<<<1, 1>>>(Array<int>(2), 200);
  return true;
}

__global__ void unsigned_left_neighbour(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x - 1];  // <- unsigned_left_neighbour
}
CASE(unsigned_left_neighbour, "out-of-bounds/read") {
  unsigned_left_neighbour<<<1, 32>>>(Array<int>(32), Array<int>(32));
  return true;
}

__global__ void poke(int* where, int index) {
  where[index] = 1;  // <- garbage_index // <- wild_pointer // <- misaligned_and_past_the_end
}
CASE(garbage_index, "out-of-bounds/write") {
  poke<<<1, 1>>>(Array<int>(8), -1'234'567'890);
  return true;
}
CASE(wild_pointer, "invalid-pointer/wild") {
  poke<<<1, 1>>>(reinterpret_cast<int*>(0x12345670), 0);
  return true;
}
CASE(misaligned_and_past_the_end, "misaligned/write") {
  Array<char> bytes(8);
  poke<<<1, 1>>>(reinterpret_cast<int*>(bytes + 6), 0);
  return true;
}

__global__ void set_flags(unsigned* mask) {
  atomicOr(mask, 1U << threadIdx.x);  // <- bits_set_in_a_fresh_mask
}
CASE(bits_set_in_a_fresh_mask, "uninitialized") {
  unsigned* mask;
  cudaMalloc(&mask, sizeof *mask);
  set_flags<<<1, 5>>>(mask);
  return cudaFree(mask) == cudaSuccess;
}

__global__ void take_too_much(int* failed) {
  void* const block = malloc(16 << 20);  // <- full_heap_is_handled
  *failed = block == nullptr;
  if (block != nullptr) printf("%p\n", block);
}
CASE(full_heap_is_handled, "note invalid-pointer/heap-full") {
  Array<int> failed(1);
  take_too_much<<<1, 1>>>(failed);
  return failed.at(0) == 1;
}

// At this scope it is made of atomics, and reads the clock as it waits, on every GPU.
using Gate = cuda::barrier<cuda::thread_scope_device>;

__global__ void meet_twice(int* finished) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ Gate gate;
  if (threadIdx.x == 0) init(&gate, blockDim.x);
  __syncthreads();
  gate.arrive_and_wait();
  cooperative_groups::this_grid().sync();
  if (threadIdx.x == 0) atomicAdd(finished, 1);
}
CASE(barrier_reads_the_clock_in_a_full_grid, "none") {
  Array<int> finished(1);
  int* pointer = finished;
  void* arguments[] = {&pointer};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(meet_twice), 132, 1024, arguments);
  return finished.at(0) == 132;
}

__global__ void barrier_expects_too_many() {
  __shared__ Gate gate;
  if (threadIdx.x == 0) init(&gate, blockDim.x + 1);
  __syncthreads();
  gate.arrive_and_wait();  // <- barrier_expects_too_many
}
CASE(barrier_expects_too_many, "hang") {
  barrier_expects_too_many<<<1, 64>>>();
  return true;
}

// It would take 2^31 rounds to show that the count is never odd.
__global__ void waits_for_an_odd_count(int* count) {
  while (atomicAdd(count, 2) % 2 == 0) {  // <- loop_of_unknown_length
  }
}
CASE(loop_of_unknown_length, "unsupported") {
  waits_for_an_odd_count<<<1, 1>>>(Array<int>(1));
  return true;
}

__global__ void throw_darts(unsigned* inside, int darts) {
  unsigned state = threadIdx.x * 7919 + 1, hits = 0;
  for (int i = 0; i < darts; ++i) {
    const float x = (state = state * 1664525 + 1013904223) * 0x1p-32f;
    const float y = (state = state * 1664525 + 1013904223) * 0x1p-32f;
    hits += x * x + y * y < 1;
  }
  atomicAdd(inside, hits);
}
CASE(long_counted_loop, "none") {
  Array<unsigned> inside(1);
  throw_darts<<<1, 64>>>(inside, 400'000);
  return inside.at(0) / 1'000'000 == 20;
}
