// expect: race
// No fence follows the taking of the lock, and the critical section only stores.
#include <cstdio>

__device__ int busy, last;

__global__ void sign() {
  while (atomicCAS(&busy, 0, 1)) {
  }  // <- here
#ifdef FIXED
  __threadfence();
#endif
  last = 10 + blockIdx.x;  // <- here
  __threadfence();
  atomicExch(&busy, 0);
}

int main() {
  sign<<<4, 1>>>();
  std::puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
  return 0;
}
