// One thread per block.
__global__ void negate_kernel(const float* in, float* out) { out[blockIdx.x] = -in[blockIdx.x]; }

void negate_all(const float* in, float* out, int n) { negate_kernel<<<n, 1>>>(in, out); }
