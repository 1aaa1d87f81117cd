// Negating an array. The lesson is README.md, beside this file.

__global__ void negate_kernel(const float* in, float* out, int n) {
  // TODO: Negate this thread's element, if it has one.
}

// out[i] = -in[i] for every i in [0, n). Both arrays are in device memory, and n >= 1.
void negate_all(const float* in, float* out, int n) {
  // TODO: Launch enough threads to reach every element.
}
