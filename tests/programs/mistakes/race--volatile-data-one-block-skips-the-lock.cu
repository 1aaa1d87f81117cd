// expect: race
// Block 1 forgets the lock. The data is volatile and stored after a fence, so it looks like a flag.
#include <cstdio>

__device__ int busy;
__device__ volatile int owner;

__global__ void claim() {
#ifndef FIXED
  if (blockIdx.x == 1) {
    owner = 22;  // <- here
    return;
  }
#endif
  while (atomicCAS(&busy, 0, 1)) {
  }
  __threadfence();
  owner = 11 + blockIdx.x;  // <- here
  __threadfence();
  atomicExch(&busy, 0);
}

int main() {
  claim<<<2, 1>>>();
  std::puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
  return 0;
}
