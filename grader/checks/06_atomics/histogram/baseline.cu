// One global atomicAdd per byte: the whole GPU queues for 256 addresses.
__global__ void histogram_kernel(const unsigned char* data, unsigned* bins, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[data[i]], 1u);
}

void histogram(const unsigned char* data, unsigned* bins, int n) {
  cudaMemset(bins, 0, 256 * sizeof(unsigned));
  histogram_kernel<<<(n + 255) / 256, 256>>>(data, bins, n);
}
