// A set of bins for each warp, four bytes to a load, and a grid sized by the GPU.
constexpr int kWarps = 4, kThreads = 32 * kWarps;

__global__ void clear(unsigned* bins) { bins[threadIdx.x] = 0; }

__global__ void count(const unsigned char* data, unsigned* bins, int n) {
  __shared__ unsigned sets[kWarps][256];
  unsigned* mine = sets[threadIdx.x / 32];
  for (int bin = threadIdx.x % 32; bin < 256; bin += 32) mine[bin] = 0;
  __syncwarp();
  const int id = blockIdx.x * kThreads + threadIdx.x;
  for (int i = id; i < n / 4; i += gridDim.x * kThreads) {
    const unsigned word = reinterpret_cast<const unsigned*>(data)[i];
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(mine + (word >> shift & 255), 1);
  }
  if (id < n % 4) atomicAdd(mine + data[n - 1 - id], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < 256; bin += kThreads) {
    unsigned total = 0;
    for (int warp = 0; warp < kWarps; ++warp) total += sets[warp][bin];
    if (total != 0) atomicAdd(bins + bin, total);
  }
}

void histogram(const unsigned char* data, unsigned* bins, int n) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  clear<<<1, 256>>>(bins);
  count<<<min(8 * sms, n / kThreads + 1), kThreads>>>(data, bins, n);
}
