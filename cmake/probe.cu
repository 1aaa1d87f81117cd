// A toolchain must compile this before we build with it. It has the headers that answers use, where
// an nvcc that is older than the machine's C or C++ library stumbles.
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

__global__ void kernel(float* x) { x[threadIdx.x] = rsqrtf(__half2float(__float2half(*x))); }

void launch(std::vector<float>& x) { kernel<<<1, 32>>>(x.data()); }
