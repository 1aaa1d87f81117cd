// Transposing, tuned. The times are for 8192 by 8192 floats on an H200.
//
//   338 us  The plain solution. A column of its tile lies in a single bank.
//   157 us  One float of padding in each row of the tile spreads a column over all 32 banks.
//   147 us  Consecutive blocks go down `in`, and so along `out`. Blocks that run together now write
//           neighbouring memory, which matters more than reading it.
//   141 us  Tiles of 64 by 64. Each run of bytes is twice as long, and each thread has 16 loads on
//           their way instead of 4.

constexpr int kTile = 64;
constexpr int kWarpSize = 32;
constexpr int kBlockRows = 8;  // Blocks are 32 x 8.

// Transposes one tile for each block. The tiles at the right and bottom edges may be cut short.
__global__ void transpose_kernel(const float* in, float* out, int width, int height) {
  __shared__ float tile[kTile][kTile + 1];
  const int top = blockIdx.x * kTile;
  const int left = blockIdx.y * kTile;

#pragma unroll
  for (int down = 0; down < kTile; down += kBlockRows) {
#pragma unroll
    for (int along = 0; along < kTile; along += kWarpSize) {
      const int row = down + threadIdx.y, column = along + threadIdx.x;
      const int x = left + column, y = top + row;
      if (x < width && y < height) tile[row][column] = in[y * width + x];
    }
  }
  __syncthreads();  // A column of the tile was written by all the warps.

#pragma unroll
  for (int down = 0; down < kTile; down += kBlockRows) {
#pragma unroll
    for (int along = 0; along < kTile; along += kWarpSize) {
      const int row = down + threadIdx.y, column = along + threadIdx.x;
      const int x = top + column, y = left + row;
      if (x < height && y < width) out[y * height + x] = tile[column][row];
    }
  }
}

void transpose_tiled(const float* in, float* out, int width, int height) {
  const dim3 grid((height + kTile - 1) / kTile, (width + kTile - 1) / kTile);
  transpose_kernel<<<grid, dim3(kWarpSize, kBlockRows)>>>(in, out, width, height);
}
