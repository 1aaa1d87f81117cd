// A matrix product, tuned. The times are for 4096 by 4096 by 4096 on an H200.
//
//   3.81 ms  The plain solution.
//   3.44 ms  Strips are fetched as float4s, with no guards where the tiles divide the matrices.
//   3.05 ms  Two sets of strips. The next is fetched while this one is used, and one barrier does
//            for both.
//   2.90 ms  The same trick one level in: registers take the next line of the strips while this
//            one is multiplied.
//   2.86 ms  16 by 8 sums for each thread. Of every 134 instructions, 128 are multiply-adds.
//   2.79 ms  The fetch starts before the barrier, as soon as its registers are free.

constexpr int kTile = 128;    // A block computes kTile by kTile elements of c,
constexpr int kDepth = 8;     // from strips of a and b that are kDepth thick.
constexpr int kOwnRows = 16;  // A thread computes kOwnRows by kOwnColumns of them.
constexpr int kOwnColumns = 8;
constexpr int kThreads = kTile * kTile / (kOwnRows * kOwnColumns);

// The lanes of a warp stand in 4 rows of 8, and the 4 warps in 2 rows of 2. A thread's rows and
// columns come in runs of four, and the other lanes' runs lie between them.
constexpr int kLaneRows = 4;
constexpr int kLaneColumns = 8;
constexpr int kWarpTile = kTile / 2;

// Each thread fetches two float4s of each strip.
constexpr int kFetches = kTile * kDepth / 4 / kThreads;

// Four neighbours in one row of a matrix. What lies outside it reads as zero.
template <bool kWholeTiles>
__device__ float4 load_four(const float* at, int rows_left, int columns_left) {
  if (kWholeTiles) return *reinterpret_cast<const float4*>(at);
  const auto one = [&](int i) { return rows_left > 0 && i < columns_left ? at[i] : 0.0f; };
  return make_float4(one(0), one(1), one(2), one(3));
}

template <bool kWholeTiles>
__device__ void store_four(float* at, int rows_left, int columns_left, const float* values) {
  if (kWholeTiles) {
    *reinterpret_cast<float4*>(at) = make_float4(values[0], values[1], values[2], values[3]);
  } else {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (rows_left > 0 && i < columns_left) at[i] = values[i];
    }
  }
}

// Loads a thread's values from one line of a strip. `lanes` runs of four lie side by side.
template <int kCount>
__device__ void load_own(const float* first, int lanes, float (&values)[kCount]) {
#pragma unroll
  for (int i = 0; i < kCount; i += 4) {
    const float4 four = *reinterpret_cast<const float4*>(first + i * lanes);
    values[i] = four.x, values[i + 1] = four.y, values[i + 2] = four.z, values[i + 3] = four.w;
  }
}

// c = a * b. Two blocks to an SM leave each thread all of its 255 registers.
template <bool kWholeTiles>
__global__ void __launch_bounds__(kThreads, 2)
    sgemm_kernel(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                 int m, int n, int k) {
  // a's strips are stored transposed. The padding spreads those stores over the banks.
  __shared__ __align__(16) float a_strips[2][kDepth][kTile + 4];
  __shared__ __align__(16) float b_strips[2][kDepth][kTile];
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  const int t = threadIdx.x, lane = t % 32, warp = t / 32;

  // What this thread fetches has nothing to do with what it computes: neighbours fetch neighbours.
  constexpr int kRowStep = kTile / kFetches, kDepthStep = kDepth / kFetches;
  const int a_row = t / 2, a_depth = t % 2 * 4;
  const int b_depth = warp, b_column = lane * 4;
  a += static_cast<size_t>(top + a_row) * k + a_depth;
  b += static_cast<size_t>(b_depth) * n + left + b_column;
  float4 next_a[kFetches], next_b[kFetches];

  // From global memory into registers. Each call takes the next strips, which begin at `start`.
  const auto fetch = [&](int start) {
#pragma unroll
    for (int i = 0; i < kFetches; ++i) {
      next_a[i] = load_four<kWholeTiles>(a + static_cast<size_t>(i) * kRowStep * k,
                                         m - top - a_row - i * kRowStep, k - start - a_depth);
    }
#pragma unroll
    for (int i = 0; i < kFetches; ++i) {
      next_b[i] = load_four<kWholeTiles>(b + static_cast<size_t>(i) * kDepthStep * n,
                                         k - start - b_depth - i * kDepthStep, n - left - b_column);
    }
    a += kDepth;
    b += static_cast<size_t>(kDepth) * n;
  };
  // From those registers into one set of strips.
  const auto stage = [&](int set) {
#pragma unroll
    for (int i = 0; i < kFetches; ++i) {
      const float four[] = {next_a[i].x, next_a[i].y, next_a[i].z, next_a[i].w};
#pragma unroll
      for (int d = 0; d < 4; ++d) a_strips[set][a_depth + d][a_row + i * kRowStep] = four[d];
    }
#pragma unroll
    for (int i = 0; i < kFetches; ++i) {
      *reinterpret_cast<float4*>(&b_strips[set][b_depth + i * kDepthStep][b_column]) = next_b[i];
    }
  };

  // Lanes zigzag down pairs of rows. Neighbours then want the same float4, which is served once.
  const int row = warp / 2 * kWarpTile + (lane / 16 * 2 + lane % 2) * 4;
  const int column = warp % 2 * kWarpTile + lane / 2 % kLaneColumns * 4;
  float sums[kOwnRows][kOwnColumns] = {};
  float from_a[2][kOwnRows], from_b[2][kOwnColumns];
  const auto load_line = [&](int set, int depth) {
    load_own(&a_strips[set][depth][row], kLaneRows, from_a[depth % 2]);
    load_own(&b_strips[set][depth][column], kLaneColumns, from_b[depth % 2]);
  };

  int set = 0;
  fetch(0);
  stage(set);
  if (kDepth < k) fetch(kDepth);
  __syncthreads();  // The first strips must be complete before anyone reads them.
  load_line(set, 0);

  for (int ahead = 2 * kDepth; ahead < k + 2 * kDepth; ahead += kDepth) {
#pragma unroll
    for (int depth = 0; depth < kDepth; ++depth) {
      if (depth == kDepth - 1) {
        set ^= 1;
        stage(set);
        if (ahead < k) fetch(ahead);
        // The new strips must be complete. And everyone has the old ones' last line in registers,
        // so the next round may overwrite them.
        __syncthreads();
      }
      load_line(set, (depth + 1) % kDepth);
#pragma unroll
      for (int i = 0; i < kOwnRows; ++i) {
#pragma unroll
        for (int j = 0; j < kOwnColumns; ++j) {
          sums[i][j] += from_a[depth % 2][i] * from_b[depth % 2][j];
        }
      }
    }
  }

#pragma unroll
  for (int i = 0; i < kOwnRows; ++i) {
#pragma unroll
    for (int j = 0; j < kOwnColumns; j += 4) {
      const int y = top + row + i / 4 * 4 * kLaneRows + i % 4, x = left + column + j * kLaneColumns;
      store_four<kWholeTiles>(c + static_cast<size_t>(y) * n + x, m - y, n - x, &sums[i][j]);
    }
  }
}

// The matrices are aligned as cudaMalloc aligns them, which is enough for float4.
void sgemm(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  if (m % kTile == 0 && n % kTile == 0 && k % kDepth == 0) {
    sgemm_kernel<true><<<grid, kThreads>>>(a, b, c, m, n, k);
  } else {
    sgemm_kernel<false><<<grid, kThreads>>>(a, b, c, m, n, k);
  }
}
