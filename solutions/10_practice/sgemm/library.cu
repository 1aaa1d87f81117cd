// The same product from cuBLAS, for `warpbook bench` to compare with.
#include <cublas_v2.h>

void sgemm(const float* a, const float* b, float* c, int m, int n, int k) {
  // A new handle computes in true FP32: it uses tensor cores only if told that it may.
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) cublasCreate(&handle);
  // cuBLAS reads columns where we store rows, so it sees every matrix transposed.
  const float one = 1.0f, zero = 0.0f;
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
}
