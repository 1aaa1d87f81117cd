// Two sets of strips: cuda::memcpy_async fills one while the block computes on the other.
#include <cuda/pipeline>

constexpr int kTile = 64, kDepth = 16, kOwn = 4;
constexpr int kSide = kTile / kOwn, kThreads = kSide * kSide;

__global__ void sgemm_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ __align__(16) float a_strips[2][kDepth][kTile + 4];
  __shared__ __align__(16) float b_strips[2][kDepth][kTile];
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  const int own_row = threadIdx.x / kSide * kOwn, own_column = threadIdx.x % kSide * kOwn;

  auto pipeline = cuda::make_pipeline();
  const auto fetch = [&](float& slot, const float* matrix, int index, bool is_inside) {
    if (is_inside) {
      cuda::memcpy_async(&slot, matrix + index, sizeof(float), pipeline);
    } else {
      slot = 0.0f;
    }
  };
  const auto fetch_strips = [&](int set, int start) {
    pipeline.producer_acquire();
    for (int i = threadIdx.x; i < kTile * kDepth; i += kThreads) {
      const int row = top + i / kDepth, a_depth = start + i % kDepth;
      fetch(a_strips[set][i % kDepth][i / kDepth], a, row * k + a_depth, row < m && a_depth < k);
      const int column = left + i % kTile, b_depth = start + i / kTile;
      fetch(b_strips[set][i / kTile][i % kTile], b, b_depth * n + column,
            column < n && b_depth < k);
    }
    pipeline.producer_commit();
  };

  float sums[kOwn][kOwn] = {};
  fetch_strips(0, 0);
  for (int start = 0, set = 0; start < k; start += kDepth, set ^= 1) {
    pipeline.consumer_wait();
    __syncthreads();  // Everyone's copies have landed, and everyone is done with the other set.
    if (start + kDepth < k) fetch_strips(set ^ 1, start + kDepth);
#pragma unroll
    for (int depth = 0; depth < kDepth; ++depth) {
      for (int i = 0; i < kOwn; ++i) {
        for (int j = 0; j < kOwn; ++j) {
          sums[i][j] += a_strips[set][depth][own_row + i] * b_strips[set][depth][own_column + j];
        }
      }
    }
    pipeline.consumer_release();
  }

  for (int i = 0; i < kOwn; ++i) {
    for (int j = 0; j < kOwn; ++j) {
      const int row = top + own_row + i, column = left + own_column + j;
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}

void sgemm(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  sgemm_kernel<<<grid, kThreads>>>(a, b, c, m, n, k);
}
