// expect: race|uninitialized
// arch: 90a
// clang-format off
// The accumulator is written out while the warpgroup's product may still be in flight.
#include <cstdio>
#include <cuda_fp16.h>

__host__ __device__ int a_at(int m, int k) { return (m + 3 * k) % 7 - 3; }
__host__ __device__ int b_at(int n, int k) { return (2 * n + k) % 5 - 1; }

// K-major, no swizzle: 8 x 8 cores of 128 bytes, the next along K 128 bytes on, the next eight rows 256 bytes on.
__device__ int place(int row, int k) { return row / 8 * 128 + k / 8 * 64 + row % 8 * 8 + k % 8; }
__device__ unsigned long long describe(const half* tile) {
  return (__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | (128ull >> 4) << 16 | (256ull >> 4) << 32;
}
#define ACCUMULATOR "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])

__global__ void product(float* out) {
  __shared__ __align__(128) half a[64 * 16];
  __shared__ __align__(128) half b[8 * 16];
  int t = threadIdx.x;
  for (int i = t; i < 64 * 16; i += 128) a[place(i / 16, i % 16)] = __int2half_rn(a_at(i / 16, i % 16));
  b[place(t / 16, t % 16)] = __int2half_rn(b_at(t / 16, t % 16));
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  float d[4] = {};
  asm volatile("wgmma.fence.sync.aligned;" : ACCUMULATOR :: "memory");
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %6, 0;"  // <- here
               " wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, p, 1, 1, 0, 0; }"
               : ACCUMULATOR : "l"(describe(a)), "l"(describe(b)), "r"(1) : "memory");
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
#ifdef FIXED
  asm volatile("wgmma.wait_group.sync.aligned 0;" : ACCUMULATOR :: "memory");
#endif
  int row = t / 32 * 16 + t % 32 / 4, col = t % 4 * 2;
  for (int i = 0; i < 4; ++i) out[(row + i / 2 * 8) * 8 + col + i % 2] = d[i];  // <- here
#ifndef FIXED
  asm volatile("wgmma.wait_group.sync.aligned 0;" : ACCUMULATOR :: "memory");
#endif
}

int main() {
  float got[64 * 8], *out;
  cudaMalloc(&out, sizeof got);
  product<<<1, 128>>>(out);
  bool ok = cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(out);
  for (int i = 0; i < 64 * 8; ++i) {
    int want = 0;
    for (int k = 0; k < 16; ++k) want += a_at(i / 8, k) * b_at(i % 8, k);
    ok = ok && got[i] == want;
  }
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
