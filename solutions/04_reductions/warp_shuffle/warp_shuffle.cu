// Warp shuffles: from register to register.
#include <algorithm>

constexpr int kWarpSize = 32;
constexpr unsigned kWholeWarp = 0xffffffff;
constexpr int kBlockSize = 256;
constexpr int kWarps = kBlockSize / kWarpSize;
constexpr int kMaxBlocks = 1024;  // Enough to fill a large GPU.

// Returns, in lane 0, the sum of the warp's 32 values. All 32 lanes must call it.
__device__ float warp_sum(float value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(kWholeWarp, value, distance);
  }
  return value;
}

// Adds in[0] + ... + in[n - 1] to *sum.
__global__ void sum_kernel(const float* in, float* sum, int n) {
  __shared__ float warp_totals[kWarps];
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % kWarpSize, warp = threadIdx.x / kWarpSize;

  float own = 0.0f;
  const int quads = n / 4;
  for (int i = id; i < quads; i += gridDim.x * blockDim.x) {
    const float4 quad = reinterpret_cast<const float4*>(in)[i];
    own += (quad.x + quad.y) + (quad.z + quad.w);
  }
  if (id < n % 4) own += in[4 * quads + id];

  // Threads with no input come here too: their neighbours will ask for their zero.
  own = warp_sum(own);
  if (lane == 0) warp_totals[warp] = own;
  __syncthreads();  // The first warp reads what all the others wrote.

  if (warp != 0) return;  // Whole warps leave, so no shuffle misses a lane.
  own = warp_sum(lane < kWarps ? warp_totals[lane] : 0.0f);
  if (lane == 0) atomicAdd(sum, own);
}

// Sets *sum to the sum of n >= 1 floats. Both pointers are to device memory, aligned as cudaMalloc
// aligns, and *sum holds garbage at the call.
void shuffle_sum(const float* in, float* sum, int n) {
  cudaMemset(sum, 0, sizeof(float));
  const int blocks = std::min(n / (4 * kBlockSize) + 1, kMaxBlocks);
  sum_kernel<<<blocks, kBlockSize>>>(in, sum, n);
}
