// expect: race|out-of-bounds
// arch: 90
// clang-format off
// Block 0 may exit, and lose its shared memory, while the other block of the cluster is still reading it.
#include <cstdio>
#include <cooperative_groups.h>

__global__ void __cluster_dims__(2, 1, 1) broadcast(int* out) {
  __shared__ int box[64];
  auto cluster = cooperative_groups::this_cluster();
  int t = threadIdx.x;
  if (cluster.block_rank() == 0) box[t] = 9 * t + 1;
  cluster.sync();
  out[64 * blockIdx.x + t] = cluster.map_shared_rank(box, 0)[t];  // <- here
#ifdef FIXED
  cluster.sync();
#endif
}

int main() {
  int got[128], *out;
  cudaMalloc(&out, sizeof got);
  broadcast<<<2, 64>>>(out);
  bool ok = cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(out);
  for (int i = 0; i < 128; ++i) ok = ok && got[i] == 9 * (i % 64) + 1;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
