// Temporary memory for the library.cu files that call CUB.
#pragma once

#include <cstddef>

// A CUB call with no scratch memory only says how much it needs. The memory is kept for later
// calls, so that allocating it is not part of the library's time.
template <typename CubCall>
void with_scratch(CubCall call) {
  static void* scratch = nullptr;
  static size_t capacity = 0;
  size_t bytes = 0;
  call(nullptr, bytes);
  if (bytes > capacity) {
    cudaFree(scratch);
    cudaMalloc(&scratch, bytes);
    capacity = bytes;
  }
  call(scratch, bytes);
}
