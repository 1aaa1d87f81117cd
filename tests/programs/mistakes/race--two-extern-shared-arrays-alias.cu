// expect: race|out-of-bounds
// a note is enough
// Two extern __shared__ arrays are taken to be separate, but both start at the same byte.
#include <cstdio>

__global__ void spread(int* out) {
  extern __shared__ int low[];
#ifdef FIXED
  int* high = low + blockDim.x;
#else
  extern __shared__ int high[];  // <- here
#endif
  int t = threadIdx.x;
  low[t] = t;       // <- here
  high[t] = t + 9;  // <- here
  __syncthreads();
  out[t] = high[63 - t] - low[63 - t];  // <- here
}

int main() {
  int host[64], *out;
  cudaMalloc(&out, sizeof host);
  spread<<<1, 64, 2 * sizeof host>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(out);
  bool ok = true;
  for (int v : host) ok = ok && v == 9;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
