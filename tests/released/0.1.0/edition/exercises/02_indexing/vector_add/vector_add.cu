// Vector addition: one thread for each element. The lesson is README.md, beside this file.

// c[i] = a[i] + b[i] for every i in [0, n). The grid may hold more than n threads.
__global__ void add_kernel(const float* a, const float* b, float* c, int n) {
  // TODO: Work out which element belongs to this thread.
  // TODO: Add that element, if it exists.
}

// a, b and c point to n floats each in device memory, and n >= 1.
// The kernel may still be running when this returns: the caller waits for it.
void vector_add(const float* a, const float* b, float* c, int n) {
  // TODO: Choose a block size, and launch enough blocks to reach every element.
}
