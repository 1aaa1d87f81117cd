// expect: hang
// arch: 90
// clang-format off
// The barrier expects 128 arrivals, but the producers are only two warps.
#include <cstdio>
#ifdef FIXED
constexpr unsigned kArrivals = 64;
#else
constexpr unsigned kArrivals = 128;  // <- here
#endif

__device__ unsigned shared_address(const void* p) { return (unsigned)__cvta_generic_to_shared(p); }
__device__ void wait_for(unsigned bar, unsigned parity) {
  for (unsigned done = 0; !done;)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"  // <- here
                 : "=r"(done) : "r"(bar), "r"(parity) : "memory");
}

__global__ void hand_over(int* out) {
  __shared__ unsigned long long full;
  __shared__ int box[64];
  unsigned bar = shared_address(&full);
  int t = threadIdx.x;
  if (t == 0) asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" :: "r"(bar), "r"(kArrivals) : "memory");  // <- here
  __syncthreads();
  if (t < 64) {
    box[t] = 5 * t;
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" :: "r"(bar) : "memory");
  } else {
    wait_for(bar, 0);  // <- here
    out[t - 64] = box[127 - t];
  }
}

int main() {
  int got[64], *out;
  cudaMalloc(&out, sizeof got);
  hand_over<<<1, 128>>>(out);
  bool ok = cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(out);
  for (int i = 0; i < 64; ++i) ok = ok && got[i] == 5 * (63 - i);
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
