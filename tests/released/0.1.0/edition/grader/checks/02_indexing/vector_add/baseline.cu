// One thread per block, so each warp works with one of its 32 lanes.
__global__ void add_kernel(const float* a, const float* b, float* c) {
  c[blockIdx.x] = a[blockIdx.x] + b[blockIdx.x];
}

void vector_add(const float* a, const float* b, float* c, int n) { add_kernel<<<n, 1>>>(a, b, c); }
