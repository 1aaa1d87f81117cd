// expect: stack-overflow
// A recursive sort goes 300 calls deep on sorted input, far past the default 1 KiB stack of a
// thread.
#include <cstdio>

__device__ __noinline__ void sort(int* a, int lo, int hi) {
  if (lo >= hi) return;
  int cut = lo;
  for (int i = lo; i <= hi; ++i)
    if (a[i] <= a[hi]) {
      int t = a[i];
      a[i] = a[cut];
      a[cut++] = t;
    }
  sort(a, lo, cut - 2);  // <- here
  sort(a, cut, hi);      // <- here
}
__global__ void sort_all(int* a, int n) { sort(a, 0, n - 1); }

int main() {
  int host[300], *a;
  for (int i = 0; i < 300; ++i) host[i] = i;
#ifdef FIXED
  cudaDeviceSetLimit(cudaLimitStackSize, 48 * 1024);
#endif
  cudaMalloc(&a, sizeof host);
  cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
  sort_all<<<1, 1>>>(a, 300);
  bool ok = cudaMemcpy(host, a, sizeof host, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(a);
  for (int i = 0; i < 300; ++i) ok = ok && host[i] == i;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
