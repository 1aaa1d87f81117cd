// Launches, API calls and streams.
#include <cassert>

#include "cases.h"

constexpr int kCount = 256;
constexpr size_t kBytes = kCount * sizeof(int);

__global__ void increment(int* data) { data[global_index()] += 1; }
__global__ void copy(const int* from, int* to) { to[global_index()] = from[global_index()]; }

class Stream {
 public:
  explicit Stream(unsigned flags = cudaStreamDefault) {
    cudaStreamCreateWithFlags(&stream_, flags);
  }
  ~Stream() { cudaStreamDestroy(stream_); }
  operator cudaStream_t() const { return stream_; }

 private:
  cudaStream_t stream_;
};

class Pinned {
 public:
  Pinned() {
    cudaMallocHost(&data_, kBytes);
    std::memset(data_, 0, kBytes);
  }
  ~Pinned() { cudaFreeHost(data_); }
  operator int*() const { return data_; }

 private:
  int* data_;
};

CASE(arguments_swapped, "invalid-launch") {
  increment<<<256, 4096>>>(Array<int>(kCount));  // <- arguments_swapped
  return true;
}

CASE(grid_too_tall, "invalid-launch") {
  increment<<<dim3(1, 70000), 1>>>(Array<int>(kCount));  // <- grid_too_tall
  return true;
}

CASE(block_too_deep, "invalid-launch") {
  increment<<<1, dim3(1, 1, 128)>>>(Array<int>(kCount));  // <- block_too_deep
  return true;
}

CASE(too_much_shared_memory, "invalid-launch") {
  increment<<<1, 32, 64 * 1024>>>(Array<int>(kCount));  // <- too_much_shared_memory
  return true;
}

__global__ void __launch_bounds__(64) over_launch_bounds() {}
CASE(over_launch_bounds, "invalid-launch") {
  over_launch_bounds<<<1, 128>>>();  // <- over_launch_bounds
  return true;
}

CASE(shared_memory_opted_in, "none") {
  Array<int> data(kCount);
  cudaFuncSetAttribute(increment, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024);
  increment<<<1, 32, 64 * 1024>>>(data);
  return data.at(0) == 1;
}

CASE(freed_twice, "invalid-api|use-after-free") {
  int* data;
  cudaMalloc(&data, kBytes);
  cudaFree(data);
  cudaFree(data);  // <- freed_twice
  return true;
}

CASE(host_pointer_freed, "invalid-api|invalid-pointer") {
  int host[4];
  cudaFree(host);  // <- host_pointer_freed
  return true;
}

CASE(middle_of_a_buffer_freed, "invalid-api|invalid-pointer") {
  Array<int> data(kCount);
  cudaFree(data + 4);  // <- middle_of_a_buffer_freed
  return true;
}

CASE(source_and_destination_swapped, "invalid-api") {
  int host[kCount] = {};
  Array<int> data(kCount);
  cudaMemcpy(host, data, kBytes, cudaMemcpyHostToDevice);  // <- source_and_destination_swapped
  return true;
}

CASE(address_of_the_pointer_copied_to, "invalid-api|invalid-pointer") {
  int host = 0, *data = nullptr;
  cudaMemcpy(&data, &host, 4, cudaMemcpyHostToDevice);  // <- address_of_the_pointer_copied_to
  return true;
}

CASE(memset_of_host_memory, "invalid-api|invalid-pointer") {
  int host[kCount];
  cudaMemset(host, 0, kBytes);  // <- memset_of_host_memory
  return true;
}

CASE(destroyed_stream, "invalid-api|invalid-launch") {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  increment<<<1, kCount, 0, stream>>>(Array<int>(kCount));  // <- destroyed_stream
  return true;
}

CASE(event_never_recorded, "invalid-api") {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, stop);  // <- event_never_recorded
  return true;
}

CASE(no_such_device, "invalid-api") {
  cudaSetDevice(17);  // <- no_such_device
  return true;
}

CASE(harmless_calls, "none") {
  int* nothing = nullptr;
  cudaPointerAttributes attributes;
  return cudaFree(nullptr) == cudaSuccess && cudaMalloc(&nothing, 0) == cudaSuccess &&
         cudaPointerGetAttributes(&attributes, &nothing) == cudaSuccess;
}

CASE(two_streams_one_buffer, "stream-race") {
  Array<int> data(kCount);
  Stream first, second;
  increment<<<1, kCount, 0, first>>>(data);   // <- two_streams_one_buffer
  increment<<<1, kCount, 0, second>>>(data);  // <- two_streams_one_buffer
  cudaDeviceSynchronize();
  return true;
}

CASE(non_blocking_stream_after_memset, "stream-race") {
  Array<int> data(kCount);
  cudaDeviceSynchronize();
  Stream stream(cudaStreamNonBlocking);
  cudaMemset(data, 1, kBytes);                // <- non_blocking_stream_after_memset
  increment<<<1, kCount, 0, stream>>>(data);  // <- non_blocking_stream_after_memset
  cudaDeviceSynchronize();
  return true;
}

CASE(staging_buffer_refilled, "stream-race") {
  Array<int> data(kCount);
  Pinned staging;
  Stream stream;
  cudaMemcpyAsync(data, staging, kBytes, cudaMemcpyHostToDevice,
                  stream);  // <- staging_buffer_refilled
  staging[0] = 5;           // <- staging_buffer_refilled
  cudaStreamSynchronize(stream);
  return true;
}

CASE(managed_read_before_sync, "stream-race") {
  int* data;
  cudaMallocManaged(&data, kBytes);
  for (int i = 0; i < kCount; ++i) data[i] = i;
  increment<<<1, kCount>>>(data);  // <- managed_read_before_sync
  std::printf("%d\n", data[7]);    // <- managed_read_before_sync
  cudaFree(data);
  return true;
}

CASE(wrong_stream_synchronised, "stream-race") {
  Array<int> data(kCount);
  Pinned result;
  Stream used, idle;
  cudaMemcpyAsync(result, data, kBytes, cudaMemcpyDeviceToHost,
                  used);  // <- wrong_stream_synchronised
  cudaStreamSynchronize(idle);
  static int kept[kCount];
  std::memcpy(kept, result, kBytes);  // <- wrong_stream_synchronised
  cudaDeviceSynchronize();
  std::printf("%d\n", kept[3]);
  return true;
}

CASE(event_recorded_too_early, "stream-race") {
  Array<int> data(kCount), out(kCount);
  Stream producer, consumer;
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  cudaEventRecord(ready, producer);
  increment<<<1, kCount, 0, producer>>>(data);  // <- event_recorded_too_early
  cudaStreamWaitEvent(consumer, ready);
  copy<<<1, kCount, 0, consumer>>>(data, out);  // <- event_recorded_too_early
  cudaDeviceSynchronize();
  cudaEventDestroy(ready);
  return true;
}

CASE(streams_share_an_input, "none") {
  Array<int> in(kCount), out(2 * kCount);
  Stream first, second;
  copy<<<1, kCount, 0, first>>>(in, out);
  copy<<<1, kCount, 0, second>>>(in, out + kCount);
  return out.at(kCount) == 0;
}

__global__ void streams_interleave(int* data, int parity) { data[2 * threadIdx.x + parity] = 1; }
CASE(streams_interleave, "none") {
  Array<int> data(kCount);
  Stream first, second;
  streams_interleave<<<1, kCount / 2, 0, first>>>(data, 0);
  streams_interleave<<<1, kCount / 2, 0, second>>>(data, 1);
  return data.at(0) + data.at(1) == 2;
}

__global__ void streams_add_atomically(int* total) { atomicAdd(total, 1); }
CASE(streams_add_atomically, "none") {
  Array<int> total(1);
  Stream first, second;
  streams_add_atomically<<<1, 32, 0, first>>>(total);
  streams_add_atomically<<<1, 32, 0, second>>>(total);
  return total.at(0) == 64;
}

CASE(polled_until_done, "none") {
  Array<int> data(kCount);
  Pinned result;
  Stream stream;
  increment<<<1, kCount, 0, stream>>>(data);
  cudaMemcpyAsync(result, data, kBytes, cudaMemcpyDeviceToHost, stream);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  return result[9] == 1;
}

CASE(pageable_source_reused_at_once, "none") {
  Array<int> data(kCount);
  int host[kCount] = {4};
  Stream stream;
  cudaMemcpyAsync(data, host, kBytes, cudaMemcpyHostToDevice, stream);
  host[0] = 5;
  return data.at(0) == 4;
}

CASE(host_uses_the_other_half, "none") {
  Array<int> data(kCount);
  Pinned staging;
  Stream stream;
  cudaMemcpyAsync(data, staging, kBytes / 2, cudaMemcpyHostToDevice, stream);
  staging[kCount / 2] = 5;
  return cudaStreamSynchronize(stream) == cudaSuccess;
}

CASE(default_stream_captured, "invalid-api") {
  cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal);  // <- default_stream_captured
  return true;
}

CASE(stale_graph, "use-after-free") {
  Stream stream;
  cudaGraph_t graph;
  cudaGraphExec_t frame;
  {
    Array<int> data(kCount);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    increment<<<1, kCount, 0, stream>>>(data);  // <- stale_graph
    cudaStreamEndCapture(stream, &graph);
  }
  cudaGraphInstantiate(&frame, graph, 0);
  cudaGraphLaunch(frame, stream);
  return true;
}

CASE(packed_texture_rows, "invalid-api") {
  Array<float> pixels(33 * 4);
  cudaResourceDesc where{cudaResourceTypePitch2D};
  where.res.pitch2D = {pixels, cudaCreateChannelDesc<float>(), 33, 4, 33 * sizeof(float)};
  const cudaTextureDesc how{};
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &where, &how, nullptr);  // <- packed_texture_rows
  return true;
}

CASE(host_assert, "crash") {
  assert(Array<int>(1).at(0) == 1);  // <- host_assert
  return true;
}

CASE(graph_drawn, "none") {
  Array<int> data(kCount);
  Stream stream;
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int time = 0; time < 2; ++time) increment<<<1, kCount, 0, stream>>>(data);
  cudaStreamEndCapture(stream, &graph);
  std::FILE* const file = std::tmpfile();
  char path[32], text[256] = {};
  std::snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
  cudaGraphDebugDotPrint(graph, path, 0);
  return std::fread(text, 1, sizeof text - 1, file) > 0 && std::strstr(text, "increment") &&
         std::strstr(text, " -> ");
}
