// A histogram, tuned. The times are for 2^28 random bytes on an H200.
//
//   413 us  The plain solution, which loads one byte at a time.
//   131 us  Loads of 16 bytes. Now shared memory is the limit: the 32 bins that a warp counts in
//           fall into banks at random, and the fullest bank takes three or four turns.
//    86 us  Each lane has its own copy of the bins, all in its own bank. Whatever the bytes are, a
//           warp counts 32 of them in one turn.
#include <algorithm>

constexpr int kBins = 256;
constexpr int kWarpSize = 32;
constexpr int kBlockSize = 1024;  // Many warps share the 32 KB of bins.
constexpr int kBlocksPerSm = 2;
constexpr int kBytesPerLoad = sizeof(uint4);

// Adds to bins[v] the number of times that the byte v occurs in data[0], ..., data[n - 1].
__global__ void __launch_bounds__(kBlockSize)
    histogram_kernel(const unsigned char* __restrict__ data, unsigned* bins, int n) {
  __shared__ unsigned own_bins[kBins][kWarpSize];
  const int t = threadIdx.x, lane = t % kWarpSize;
  for (int bin = t / kWarpSize; bin < kBins; bin += kBlockSize / kWarpSize) own_bins[bin][lane] = 0;
  __syncthreads();  // Any thread may count in any bin, so all must be clear first.

  // Still atomic: the same lane of another warp uses the same copy.
  const auto count = [&](unsigned byte) { atomicAdd(&own_bins[byte][lane], 1u); };
  const int loads = n / kBytesPerLoad;
  for (int i = blockIdx.x * kBlockSize + t; i < loads; i += gridDim.x * kBlockSize) {
    const uint4 loaded = reinterpret_cast<const uint4*>(data)[i];
    const unsigned words[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
    for (int k = 0; k < kBytesPerLoad; ++k) count(words[k / 4] >> (k % 4 * 8) & 0xff);
  }
  if (blockIdx.x == 0 && t < n % kBytesPerLoad) count(data[loads * kBytesPerLoad + t]);
  __syncthreads();  // A bin is final only when every thread has finished counting.

  if (t < kBins) {
    // Each lane starts at another copy, so that this loop too uses all the banks.
    unsigned total = 0;
    for (int k = 0; k < kWarpSize; ++k) total += own_bins[t][(lane + k) % kWarpSize];
    atomicAdd(&bins[t], total);
  }
}

// `data` is aligned as cudaMalloc aligns it, which is enough for uint4.
void histogram(const unsigned char* data, unsigned* bins, int n) {
  int device = 0, sms = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  // Clearing and merging the copies is costly, so no more blocks start than can run at once.
  const int blocks = std::min((n - 1) / (kBlockSize * kBytesPerLoad) + 1, kBlocksPerSm * sms);
  cudaMemsetAsync(bins, 0, kBins * sizeof(unsigned));
  histogram_kernel<<<blocks, kBlockSize>>>(data, bins, n);
}
