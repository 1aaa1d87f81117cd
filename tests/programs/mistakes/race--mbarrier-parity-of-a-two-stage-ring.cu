// expect: race|hang
// arch: 90
// clang-format off
// One barrier flips every round, but the wait uses the parity of a two-stage ring, which flips every other round.
#include <cstdio>

__device__ unsigned shared_address(const void* p) { return (unsigned)__cvta_generic_to_shared(p); }
__device__ void wait_for(unsigned bar, unsigned parity) {
  for (unsigned done = 0; !done;)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"  // <- here
                 : "=r"(done) : "r"(bar), "r"(parity) : "memory");
}

__global__ void add_tiles(const int* in, int tiles, int* out) {
  __shared__ __align__(128) int tile[128];
  __shared__ unsigned long long full;
  unsigned bar = shared_address(&full);
  int t = threadIdx.x, sum = 0;
  if (t == 0) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" :: "r"(bar) : "memory");
    asm volatile("fence.proxy.async;" ::: "memory");
  }
  __syncthreads();
  for (int k = 0; k < tiles; ++k) {
    if (t == 0) {
      asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 512;" :: "r"(bar) : "memory");
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 512, [%2];"  // <- here
                   :: "r"(shared_address(tile)), "l"(__cvta_generic_to_global(in + 128 * k)), "r"(bar) : "memory");
    }
#ifdef FIXED
    wait_for(bar, k % 2);
#else
    wait_for(bar, k / 2 % 2);  // <- here
#endif
    sum += tile[127 - t];  // <- here
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
  }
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
