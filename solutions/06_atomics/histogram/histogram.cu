// A histogram with private bins.
#include <algorithm>

inline constexpr int kBins = 256;
inline constexpr int kBlockSize = 256;
inline constexpr int kBytesPerBlock = 16 * 1024;  // Many times kBins, so that merging costs little.
inline constexpr int kMaxBlocks = 1024;           // Enough to fill a large GPU.

// Adds to bins[v] the number of times that the byte v occurs in data[0], ..., data[n - 1].
__global__ void histogram_kernel(const unsigned char* data, unsigned* bins, int n) {
  __shared__ unsigned own_bins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) own_bins[bin] = 0;
  __syncthreads();  // Any thread may count in any bin, so all must be clear first.

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    // Still atomic: two threads of this block may hold the same byte.
    atomicAdd(&own_bins[data[i]], 1u);
  }
  __syncthreads();  // A bin is final only when every thread has finished counting.

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) atomicAdd(&bins[bin], own_bins[bin]);
}

// Sets the 256 bins to the counts of n >= 1 bytes. Both pointers are to device memory, and the
// bins hold garbage at the call. The work may still be running when this returns.
void histogram(const unsigned char* data, unsigned* bins, int n) {
  cudaMemset(bins, 0, kBins * sizeof(unsigned));
  const int blocks = std::min((n + kBytesPerBlock - 1) / kBytesPerBlock, kMaxBlocks);
  histogram_kernel<<<blocks, kBlockSize>>>(data, bins, n);
}
