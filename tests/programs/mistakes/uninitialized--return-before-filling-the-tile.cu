// expect: uninitialized
// Threads with no output return at once, and so never load their part of the tile.
#include <cstdio>

__global__ void pair_sums(const int* in, int* out, int outputs) {
  __shared__ int tile[64];
  int t = threadIdx.x;
#ifndef FIXED
  if (t >= outputs) return;
#endif
  tile[t] = in[t];
  __syncthreads();
  if (t < outputs) out[t] = tile[t] + tile[t + outputs];  // <- here
}

int main() {
  int host[64], *in, *out;
  for (int i = 0; i < 64; ++i) host[i] = i;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  pair_sums<<<1, 64>>>(in, out, 20);
  cudaMemcpy(host, out, 20 * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  bool ok = host[19] == 58;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
