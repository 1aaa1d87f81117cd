// A whole sum on the device.
#include <algorithm>

inline constexpr int kBlockSize = 256;   // A power of two, so that the tree halves evenly.
inline constexpr int kMaxBlocks = 1024;  // Enough to fill a large GPU; more would only add atomics.

// Adds in[0] + ... + in[n - 1] to *sum. Launched with blocks of kBlockSize threads.
__global__ void sum_kernel(const float* in, float* sum, int n) {
  __shared__ float partial[kBlockSize];
  const int t = threadIdx.x;

  // Most additions happen here, in a register. A thread with no share contributes zero.
  float own = 0.0f;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) own += in[i];
  partial[t] = own;
  __syncthreads();  // Every slot must be filled before the tree reads it.

  for (int half = kBlockSize / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();  // The next step reads what other threads wrote in this one.
  }

  if (t == 0) atomicAdd(sum, partial[0]);
}

// Sets *sum to the sum of n >= 1 floats. Both pointers are to device memory, and *sum holds
// garbage at the call. The work may still be running when this returns.
void reduce_sum(const float* in, float* sum, int n) {
  // No block can do this itself: another might have added its value already.
  cudaMemset(sum, 0, sizeof(float));
  const int blocks = std::min((n + kBlockSize - 1) / kBlockSize, kMaxBlocks);
  sum_kernel<<<blocks, kBlockSize>>>(in, sum, n);
}
