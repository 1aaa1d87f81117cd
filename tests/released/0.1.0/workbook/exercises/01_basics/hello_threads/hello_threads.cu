// Hello from every thread.
#include <cstdio>

// Prints one line for each thread, such as "Hello from thread 2 of block 1".
__global__ void hello_kernel() {
  // One printf for the whole line, or other threads' text could land in the middle of it.
  printf("Hello from thread %u of block %u\n", threadIdx.x, blockIdx.x);
}

// Has `blocks` blocks of `threads` threads say hello. All lines have appeared when this returns.
void hello_threads(int blocks, int threads) {
  hello_kernel<<<blocks, threads>>>();
  // The launch has only queued the kernel. Waiting also fetches what it printed.
  cudaDeviceSynchronize();
}
