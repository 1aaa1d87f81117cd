// Negating an array.

constexpr int kBlockSize = 256;

__global__ void negate_kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = -in[i];
}

// out[i] = -in[i] for every i in [0, n). Both arrays are in device memory, and n >= 1.
void negate_all(const float* in, float* out, int n) {
  negate_kernel<<<(n + kBlockSize - 1) / kBlockSize, kBlockSize>>>(in, out, n);
}
