// The runtime suggests the block's size, and the grid just fills the GPU.
// Given: multiplies each row y of a table by factors[y]. It is right for any 2D grid and block.
__global__ void scale_rows(const float* in, const float* factors, float* out, int width,
                           int height) {
  for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < height; y += gridDim.y * blockDim.y) {
    for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < width; x += gridDim.x * blockDim.x) {
      out[y * width + x] = in[y * width + x] * factors[y];
    }
  }
}

void launch_config(const float* in, const float* factors, float* out, int width, int height) {
  int blocks = 0, threads = 0;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, scale_rows);
  const int across = min(width, threads), down = threads / across;
  const int columns = min(blocks, (width + across - 1) / across);
  const int rows = min(blocks / columns, (height + down - 1) / down);
  scale_rows<<<dim3(columns, rows), dim3(across, down)>>>(in, factors, out, width, height);
}
