// expect: invalid-pointer
// Each thread takes 20 KB with new; together they pass the 8 MiB default heap, and new gives null.
#include <cstdio>

__device__ float* rows[1024];
__device__ int good;

__global__ void take() {
  float* row = rows[threadIdx.x] = new float[5000];  // <- here
  row[4999] = 1.0f;                                  // <- here
}
__global__ void give_back() {
  atomicAdd(&good, rows[threadIdx.x][4999] == 1.0f);
  delete[] rows[threadIdx.x];
}

int main() {
  int result = 0;
#ifdef FIXED
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20);
#endif
  take<<<1, 1024>>>();
  give_back<<<1, 1024>>>();
  cudaMemcpyFromSymbol(&result, good, sizeof result);
  bool ok = result == 1024;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
