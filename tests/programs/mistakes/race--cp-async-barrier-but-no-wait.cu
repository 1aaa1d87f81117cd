// expect: race|uninitialized
// arch: 80
// clang-format off
// __syncthreads() is trusted to finish the asynchronous copies, but only cp.async.wait_group does.
#include <cstdio>

__device__ unsigned shared_address(const void* p) { return (unsigned)__cvta_generic_to_shared(p); }
__device__ void fetch(int* to, const int* from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;"  // <- here
               :: "r"(shared_address(to)), "l"(__cvta_generic_to_global(from)) : "memory");
}
__device__ void commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int N> __device__ void wait_group() { asm volatile("cp.async.wait_group %0;" :: "n"(N) : "memory"); }

__global__ void add_tiles(const int* in, int tiles, int* out) {
  __shared__ int stage[4][128];
  int t = threadIdx.x, sum = 0;
  for (int k = 0; k < tiles; ++k) fetch(&stage[k][t], in + 128 * k + t);  // <- here
  commit();
#ifdef FIXED
  wait_group<0>();
#endif
  __syncthreads();
  for (int k = 0; k < tiles; ++k) sum += stage[k][127 - t];  // <- here
  out[t] = sum;
}

int main() {
  int host[512], *in, *out;
  for (int i = 0; i < 512; ++i) host[i] = i * i;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, 128 * sizeof(int));
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  add_tiles<<<1, 128>>>(in, 4, out);
  int got[128];
  bool ok = cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(in);
  cudaFree(out);
  for (int t = 0; t < 128; ++t) ok = ok && got[t] == host[127 - t] + host[255 - t] + host[383 - t] + host[511 - t];
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
