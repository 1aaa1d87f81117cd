// expect: out-of-bounds
// A thread's fixed-size work stack is too shallow, and spills into its other local array.
#include <cstdio>
#ifdef FIXED
constexpr int kDepth = 16;
#else
constexpr int kDepth = 8;
#endif

__global__ void walk(int depth, int* out) {
  int pending[kDepth], weight[16], top = 0, sum = 0;
  for (int i = 0; i < 16; ++i) weight[i] = 1 + i / depth;
  for (int level = 0; level < depth; ++level) pending[top++] = level;  // <- here
  while (top > 0) sum += weight[pending[--top] & 15];                  // <- here
  out[threadIdx.x] = sum;
}

int main() {
  int host[32], *out;
  cudaMalloc(&out, sizeof host);
  walk<<<1, 32>>>(11, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(out);
  bool ok = true;
  for (int v : host) ok = ok && v == 11;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
