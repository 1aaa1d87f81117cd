// The graph is built node by node, with no capture.
#include <utility>

constexpr int kBlockSize = 256;
constexpr int kStepsPerFrame = 20;

__global__ void step(const unsigned* from, unsigned* to, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[(i + n - 1) % n] + 3 * from[i] + (from[(i + 1) % n] >> 1);
}

void run_frames(unsigned* cells, unsigned* spare, int n, int frames) {
  void* arguments[] = {&cells, &spare, &n};  // Each node copies their values when it is added.
  cudaKernelNodeParams launch{};
  launch.func = reinterpret_cast<void*>(step);
  launch.gridDim = dim3((n + kBlockSize - 1) / kBlockSize);
  launch.blockDim = dim3(kBlockSize);
  launch.kernelParams = arguments;

  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t last = nullptr;
  for (int done = 0; done < kStepsPerFrame; ++done) {
    const cudaGraphNode_t before = last;
    cudaGraphAddKernelNode(&last, graph, done > 0 ? &before : nullptr, done > 0 ? 1 : 0, &launch);
    std::swap(cells, spare);
  }

  cudaGraphExec_t replay;
  cudaGraphInstantiate(&replay, graph, 0);
  for (int frame = 0; frame < frames; ++frame) cudaGraphLaunch(replay, cudaStreamPerThread);
  cudaStreamSynchronize(cudaStreamPerThread);
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}
