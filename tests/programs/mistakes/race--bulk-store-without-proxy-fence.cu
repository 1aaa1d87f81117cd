// expect: race
// arch: 90
// clang-format off
// Ordinary stores fill a tile and a bulk copy sends it out, with a barrier but no proxy fence between them.
#include <cstdio>

__device__ unsigned shared_address(const void* p) { return (unsigned)__cvta_generic_to_shared(p); }

__global__ void send(int* out) {
  __shared__ __align__(128) int tile[256];
  tile[threadIdx.x] = 7 * threadIdx.x + 1;  // <- here
#ifdef FIXED
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 1024;"  // <- here
                 :: "l"(__cvta_generic_to_global(out)), "r"(shared_address(tile)) : "memory");
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
    asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
  }
}

int main() {
  int got[256], *out;
  cudaMalloc(&out, sizeof got);
  send<<<1, 256>>>(out);
  bool ok = cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(out);
  for (int i = 0; i < 256; ++i) ok = ok && got[i] == 7 * i + 1;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
