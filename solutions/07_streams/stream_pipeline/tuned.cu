// Overlapping copies and kernels, tuned. The times are for 256 MiB each way on an H200.
//
//   6.61 ms  The plain solution.
//   6.42 ms  The streams are made once and kept.
//   5.92 ms  One stream for each step, joined by events. Each copy engine then has a single queue,
//            and goes straight from one chunk to the next.
//   5.70 ms  Long chunks, as each copy has a fixed cost, but short ones first, as nothing can come
//            back until the first is through.
//
// One direction alone would take 4.87 ms, but the two slow each other down. Two bare copies at
// once, with no kernel between them, take 5.65 ms.
#include <algorithm>

constexpr int kShortestChunk = 1 << 17;
constexpr int kLongestChunk = 1 << 20;

constexpr int kBlockSize = 256;
constexpr int kRounds = 1024;

// Given: stands for any work that takes about as long as copying its data.
__global__ void settle(const float* in, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float value = in[i];
  for (int round = 0; round < kRounds; ++round) value = fmaf(value, 0.999f, 0.001f);
  out[i] = value;
}

struct Queues {
  Queues() {
    for (cudaStream_t* stream : {&upload, &compute, &download}) cudaStreamCreate(stream);
    cudaEventCreateWithFlags(&reached, cudaEventDisableTiming);
  }

  // What `later` gets from now on waits for what `earlier` has so far. One event does for every
  // call, since a wait holds on to the recording that it saw.
  void order(cudaStream_t earlier, cudaStream_t later) const {
    cudaEventRecord(reached, earlier);
    cudaStreamWaitEvent(later, reached);
  }

  cudaStream_t upload, compute, download;
  cudaEvent_t reached;
};

void stream_pipeline(const float* host_in, float* host_out, float* device_in, float* device_out,
                     int n) {
  static const Queues queues;

  for (int first = 0, count = 0; first < n; first += count) {
    // A chunk is as long as all before it, so the lengths double until they reach the longest.
    count = std::min(std::clamp(first, kShortestChunk, kLongestChunk), n - first);
    const size_t bytes = count * sizeof(float);
    const int blocks = (count + kBlockSize - 1) / kBlockSize;
    cudaMemcpyAsync(device_in + first, host_in + first, bytes, cudaMemcpyHostToDevice,
                    queues.upload);
    queues.order(queues.upload, queues.compute);
    settle<<<blocks, kBlockSize, 0, queues.compute>>>(device_in + first, device_out + first, count);
    queues.order(queues.compute, queues.download);
    cudaMemcpyAsync(host_out + first, device_out + first, bytes, cudaMemcpyDeviceToHost,
                    queues.download);
  }
  cudaStreamSynchronize(queues.download);
}
