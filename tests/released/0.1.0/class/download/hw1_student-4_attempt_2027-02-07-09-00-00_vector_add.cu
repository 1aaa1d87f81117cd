// Vector addition: one thread for each element.

constexpr int kBlockSize = 256;

// c[i] = a[i] + b[i] for every i in [0, n). The grid may hold more than n threads.
__global__ void add_kernel(const float* a, const float* b, float* c, int n) {
  // Skip the threads of all earlier blocks, then count on within this one.
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The last block usually has threads to spare.
  if (i < n) c[i] = a[i] + b[i];
}

// a, b and c point to n floats each in device memory, and n >= 1.
// The kernel may still be running when this returns: the caller waits for it.
void vector_add(const float* a, const float* b, float* c, int n) {
  // Round up: a partly filled block is still a block.
  const int blocks = (n + kBlockSize - 1) / kBlockSize;
  add_kernel<<<blocks, kBlockSize>>>(a, b, c, n);
}
