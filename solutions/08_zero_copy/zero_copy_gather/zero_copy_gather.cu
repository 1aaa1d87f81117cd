// Reading a little of a lot.

constexpr int kBlockSize = 256;

// out[i] = table[indices[i]] for every i in [0, count).
__global__ void gather_kernel(const float* table, const int* indices, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Each of these reads crosses PCIe. With a thread for each, they all wait together.
  if (i < count) out[i] = table[indices[i]];
}

// host_table holds table_size floats in mapped, pinned host memory. indices and out have
// count >= 1 elements each, in device memory. The work may still be running when this returns.
void zero_copy_gather(const float* host_table, int table_size, const int* indices, float* out,
                      int count) {
  // The same memory under the device's address for it: nothing is allocated or copied.
  // The cast is only for the function's signature; the table is never written.
  float* table = nullptr;
  cudaHostGetDevicePointer(&table, const_cast<float*>(host_table), 0);
  const int blocks = (count + kBlockSize - 1) / kBlockSize;
  gather_kernel<<<blocks, kBlockSize>>>(table, indices, out, count);
}
