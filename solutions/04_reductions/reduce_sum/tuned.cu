// A whole sum, tuned. The times are for 2^26 floats on an H200.
//
//   132 us  The plain solution. Its loads of 4 bytes leave the memory idle half of the time.
//    85 us  Loads of 16 bytes, and shuffles instead of the tree in shared memory.
//    82 us  Each thread starts four loads before it uses the first.
//    80 us  The last block to finish writes the result, so no cudaMemset has to go first.
#include <algorithm>

constexpr int kWarpSize = 32;
constexpr int kBlockSize = 512;
constexpr int kWarps = kBlockSize / kWarpSize;
constexpr int kLoads = 4;
constexpr int kQuadsPerRound = kBlockSize * kLoads;  // A quad is four floats.
constexpr int kMaxBlocks = 4096;

// Both are zero between calls. Every call uses the default stream, so no two overlap.
__device__ float running_sum;
__device__ unsigned blocks_done;

// Gives every lane the sum of the warp's values.
__device__ float warp_sum(float value) {
  for (int mask = kWarpSize / 2; mask > 0; mask /= 2) {
    value += __shfl_xor_sync(0xffffffffu, value, mask);
  }
  return value;
}

// One thread of each block calls this.
__device__ void hand_in(float of_block, float* sum) {
  atomicAdd(&running_sum, of_block);
  __threadfence();  // Whoever sees this block counted must also see its sum.
  // atomicInc goes back to zero after the limit that it is given.
  const unsigned last = gridDim.x - 1;
  if (atomicInc(&blocks_done, last) != last) return;
  __threadfence();
  *sum = atomicExch(&running_sum, 0.0f);
}

// Sets *sum to in[0] + ... + in[n - 1]. Launched with blocks of kBlockSize threads.
__global__ void sum_kernel(const float* __restrict__ in, float* sum, int n) {
  __shared__ float of_warp[kWarps];
  const float4* quads = reinterpret_cast<const float4*>(in);
  const int count = n / 4, t = threadIdx.x;

  // The first block also takes the up to three floats after the last quad.
  float own = blockIdx.x == 0 && t < n % 4 ? in[4 * count + t] : 0.0f;
  for (int first = blockIdx.x * kQuadsPerRound + t; first < count;
       first += gridDim.x * kQuadsPerRound) {
    float4 loaded[kLoads];
#pragma unroll
    for (int k = 0; k < kLoads; ++k) {
      const int i = first + k * kBlockSize;
      loaded[k] = i < count ? quads[i] : float4{};
    }
#pragma unroll
    for (const float4& quad : loaded) own += (quad.x + quad.y) + (quad.z + quad.w);
  }

  own = warp_sum(own);
  if (t % kWarpSize == 0) of_warp[t / kWarpSize] = own;
  __syncthreads();  // The first warp reads every warp's sum.

  if (t < kWarpSize) {
    const float of_block = warp_sum(t < kWarps ? of_warp[t] : 0.0f);
    if (t == 0) hand_in(of_block, sum);
  }
}

// `in` is aligned as cudaMalloc aligns it, which is enough for float4.
void reduce_sum(const float* in, float* sum, int n) {
  const int blocks = std::min((n - 1) / (4 * kQuadsPerRound) + 1, kMaxBlocks);
  sum_kernel<<<blocks, kBlockSize>>>(in, sum, n);
}
