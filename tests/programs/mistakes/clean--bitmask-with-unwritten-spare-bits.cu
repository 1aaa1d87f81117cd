// expect: none
// Each wanted bit of a fresh mask is set or cleared by an atomic; the spare bits are masked off
// when counting.
#include <cstdio>

__global__ void mark(unsigned* mask, int n) {
  int i = threadIdx.x;
  if (i >= n) return;
  if (i % 3 == 0)
    atomicOr(&mask[i / 32], 1u << i % 32);
  else
    atomicAnd(&mask[i / 32], ~(1u << i % 32));
}
__global__ void count(const unsigned* mask, int n, int* out) {
  int sum = 0;
  for (int w = 0; w * 32 < n; ++w)
    sum += __popc(mask[w] & (n - w * 32 >= 32 ? ~0u : (1u << n % 32) - 1));
  *out = sum;
}

int main() {
  unsigned* mask;
  int result = 0, *out;
  cudaMalloc(&mask, 2 * sizeof(unsigned));
  cudaMalloc(&out, sizeof(int));
  mark<<<1, 64>>>(mask, 45);
  count<<<1, 1>>>(mask, 45, out);
  cudaMemcpy(&result, out, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(mask);
  cudaFree(out);
  bool ok = result == 15;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
