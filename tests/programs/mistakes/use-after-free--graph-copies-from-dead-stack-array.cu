// expect: use-after-free
// A captured copy keeps the address of a local array whose function has returned before the replay.
#include <cstdio>

__attribute__((noinline)) void queue_shape(int* device, cudaStream_t stream) {
#ifdef FIXED
  static
#endif
      int shape[4] = {2, 3, 5, 7};
  cudaMemcpyAsync(device, shape, sizeof shape, cudaMemcpyHostToDevice, stream);  // <- here
}

int main() {
  int host[4] = {}, *device;
  cudaMalloc(&device, sizeof host);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  queue_shape(device, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&replay, graph, 0);
  cudaGraphLaunch(replay, stream);  // <- here
  cudaStreamSynchronize(stream);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  cudaFree(device);
  bool ok = host[0] == 2 && host[1] == 3 && host[2] == 5 && host[3] == 7;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
