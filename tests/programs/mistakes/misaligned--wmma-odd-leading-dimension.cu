// expect: misaligned
// arch: 80
// clang-format off
// A fragment is loaded from rows 17 halves apart; wmma needs rows that start on aligned addresses.
#include <cstdio>
#include <mma.h>
using namespace nvcuda;
#ifdef FIXED
constexpr int kStride = 32;
#else
constexpr int kStride = 17;
#endif

__global__ void square(const half* m, int stride, float* out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(c, 0.0f);
  wmma::load_matrix_sync(a, m, stride);  // <- here
  wmma::load_matrix_sync(b, m, stride);  // <- here
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(out, c, 16, wmma::mem_row_major);
}

int value(int r, int c) { return (3 * r + c) % 7 - 2; }

int main() {
  half host[16 * kStride], *m;
  float got[256], *out;
  for (int i = 0; i < 16 * kStride; ++i) host[i] = __float2half((float)value(i / kStride, i % kStride));
  cudaMalloc(&m, sizeof host);
  cudaMalloc(&out, sizeof got);
  cudaMemcpy(m, host, sizeof host, cudaMemcpyHostToDevice);
  square<<<1, 32>>>(m, kStride, out);
  bool ok = cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(m);
  cudaFree(out);
  for (int i = 0; i < 256; ++i) {
    int want = 0;
    for (int k = 0; k < 16; ++k) want += value(i / 16, k) * value(k, i % 16);
    ok = ok && got[i] == want;
  }
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
