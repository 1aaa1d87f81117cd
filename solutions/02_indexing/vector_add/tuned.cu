// Vector addition, tuned. The times are for 2^26 floats on an H200.
//
//   250 us  The plain solution. A thread has 8 bytes on their way at a time, and even a GPU full
//           of such threads asks for too little to keep its memory busy.
//   195 us  Each thread takes a float4 of each array, so four times as many bytes are on their way.
//
// Nothing is left to gain: a plain copy of as many bytes is no faster.

constexpr int kBlockSize = 256;

// Thread i adds elements 4i to 4i + 3, or as many of them as there are.
__global__ void add_kernel(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) {
    const float4 x = reinterpret_cast<const float4*>(a)[i];
    const float4 y = reinterpret_cast<const float4*>(b)[i];
    reinterpret_cast<float4*>(c)[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
  } else if (i == n / 4) {
    for (int rest = 4 * i; rest < n; ++rest) c[rest] = a[rest] + b[rest];
  }
}

// The arrays are aligned as cudaMalloc aligns them, which is enough for float4.
void vector_add(const float* a, const float* b, float* c, int n) {
  const int blocks = (n - 1) / (4 * kBlockSize) + 1;
  add_kernel<<<blocks, kBlockSize>>>(a, b, c, n);
}
