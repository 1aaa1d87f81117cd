// What the runtime API returns and in what order work happens. Nothing here harms a GPU, and it
// must pass on one as it does on the simulator:
//   nvcc -arch=native api_behaviour.cu -o api_behaviour && ./api_behaviour
#include <cooperative_groups.h>

#include <cstdio>
#include <cstring>
#include <numeric>
#include <vector>

namespace {

int failures = 0;

void expect_equal(long long got, long long wanted, const char* text, int line) {
  if (got == wanted) return;
  std::printf("line %d: %s is %lld, not %lld\n", line, text, got, wanted);
  ++failures;
}

#define EXPECT(value, wanted) expect_equal(value, wanted, #value, __LINE__)
#define OK(call) EXPECT(call, cudaSuccess)
#define FAILS(call, error) (EXPECT(call, error), EXPECT(cudaGetLastError(), error))
#define LAUNCH_GIVES(error, ...) \
  (__VA_ARGS__, expect_equal(cudaGetLastError(), error, #__VA_ARGS__, __LINE__))

constexpr cudaError_t kBadShape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
constexpr cudaMemcpyKind kIn = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind kOut = cudaMemcpyDeviceToHost;

}  // namespace

__device__ int device_values[4] = {1, 2, 3, 4};
__constant__ int constant_value;
__managed__ int managed_value = 5;

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void append(int* number, int digit) { *number = 10 * *number + digit; }
__global__ void add_variables() { managed_value += constant_value + device_values[2]; }
__global__ void fetch(cudaTextureObject_t texture, int index, float* out) {
  *out = tex1Dfetch<float>(texture, index);
}
__global__ void sample(cudaTextureObject_t texture, float x, float y, float* out) {
  *out = tex2D<float>(texture, x, y);
}
__global__ void read_last_block(int* values) {
  values[blockIdx.x] = blockIdx.x;
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 0) values[0] = values[gridDim.x - 1];
}
// Takes milliseconds on a GPU, so that the host is sure to find it unfinished.
__global__ void dawdle(volatile int* counter) {
  for (int step = 0; step < 50000; ++step) *counter = *counter + 1;
}

namespace {

template <typename T>
T read(const T* device) {
  T value{};
  OK(cudaMemcpy(&value, device, sizeof value, kOut));
  return value;
}

void last_error() {
  void* pointer = nullptr;
  EXPECT(cudaMalloc(&pointer, std::size_t{1} << 50), cudaErrorMemoryAllocation);
  OK(cudaDeviceSynchronize());
  EXPECT(cudaPeekAtLastError(), cudaErrorMemoryAllocation);
  EXPECT(cudaGetLastError(), cudaErrorMemoryAllocation);
  OK(cudaGetLastError());
  EXPECT(std::strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady"), 0);
  EXPECT(std::strcmp(cudaGetErrorString(cudaErrorInvalidValue), "invalid argument"), 0);
  FAILS(cudaSetDevice(99), cudaErrorInvalidDevice);
}

void launches(int* number) {
  LAUNCH_GIVES(kBadShape, nothing<<<0, 1>>>());
  LAUNCH_GIVES(kBadShape, nothing<<<1, 1025>>>());
  LAUNCH_GIVES(kBadShape, nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH_GIVES(kBadShape, nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH_GIVES(cudaErrorInvalidValue, bounded<<<1, 65>>>());
  LAUNCH_GIVES(cudaErrorInvalidValue, nothing<<<1, 1, 49 * 1024>>>());
  OK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 49 * 1024));
  LAUNCH_GIVES(cudaSuccess, nothing<<<1, 1, 49 * 1024>>>());
  FAILS(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20),
        cudaErrorInvalidValue);

  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, bounded));
  EXPECT(attributes.maxThreadsPerBlock, 64);
  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  int blocks = 0, threads = 0;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, append, 256, 0));
  EXPECT(blocks, properties.maxThreadsPerMultiProcessor / 256);
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded));
  EXPECT(threads, 64);

  void* arguments[] = {&number};
  OK(cudaLaunchCooperativeKernel(read_last_block, 8, 1, arguments));
  EXPECT(read(number), 7);
  FAILS(cudaLaunchCooperativeKernel(read_last_block, 1 << 20, 1, arguments),
        cudaErrorCooperativeLaunchTooLarge);
  cudaLaunchConfig_t config{};
  OK(cudaLaunchKernelEx(&config, append, number, 3));
  EXPECT(read(number), 73);
}

void allocations(int* device) {
  int host[4] = {};
  void* pointer = host;
  OK(cudaMalloc(&pointer, 0));
  EXPECT(pointer == nullptr, true);
  OK(cudaFree(nullptr));
  FAILS(cudaFree(host), cudaErrorInvalidValue);
  FAILS(cudaFree(device + 1), cudaErrorInvalidValue);
  FAILS(cudaFreeHost(device), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(device, host, sizeof host, kOut), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(device, nullptr, 4, kIn), cudaErrorInvalidValue);
  FAILS(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
  FAILS(cudaMemset2D(device, 4, 0, 8, 2), cudaErrorInvalidValue);
  OK(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost));
  OK(cudaMemcpy(nullptr, nullptr, 0, kIn));

  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, host));
  EXPECT(attributes.type, cudaMemoryTypeUnregistered);
  OK(cudaPointerGetAttributes(&attributes, device + 1));
  EXPECT(attributes.type, cudaMemoryTypeDevice);

  std::vector<int> values(4096, 4);
  int* mapped = nullptr;
  FAILS(cudaHostGetDevicePointer(&mapped, values.data(), 0), cudaErrorInvalidValue);
  OK(cudaHostRegister(values.data(), 4096 * sizeof(int), cudaHostRegisterMapped));
  FAILS(cudaHostRegister(values.data(), 4, 0), cudaErrorHostMemoryAlreadyRegistered);
  OK(cudaHostGetDevicePointer(&mapped, values.data() + 9, 0));
  append<<<1, 1>>>(mapped, 2);
  OK(cudaDeviceSynchronize());
  EXPECT(values[9], 42);
  OK(cudaHostUnregister(values.data()));
  FAILS(cudaHostUnregister(values.data()), cudaErrorHostMemoryNotRegistered);

  int* pooled = nullptr;
  OK(cudaMallocAsync(&pooled, sizeof(int), 0));
  OK(cudaMemsetAsync(pooled, 1, sizeof(int)));
  EXPECT(read(pooled), 0x01010101);
  OK(cudaFreeAsync(pooled, 0));
}

void symbols() {
  int value = 10;
  OK(cudaMemcpyToSymbol(constant_value, &value, sizeof value));
  OK(cudaMemcpyToSymbol(device_values, &value, sizeof value, 2 * sizeof(int)));
  FAILS(cudaMemcpyToSymbol(value, &value, sizeof value), cudaErrorInvalidSymbol);
  FAILS(cudaMemcpyToSymbol(constant_value, &value, sizeof value, 1), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(constant_value, &value, sizeof value, 0, kOut),
        cudaErrorInvalidMemcpyDirection);
  EXPECT(managed_value, 5);
  add_variables<<<1, 1>>>();
  OK(cudaDeviceSynchronize());
  EXPECT(managed_value, 25);
  OK(cudaMemcpyFromSymbol(&value, device_values, sizeof value, 3 * sizeof(int)));
  EXPECT(value, 4);
}

void shaped_copies() {
  std::vector<unsigned char> in(5 * 4 * 3), out(in.size());
  std::iota(in.begin(), in.end(), 0);
  cudaPitchedPtr volume;
  OK(cudaMalloc3D(&volume, make_cudaExtent(5, 4, 3)));
  EXPECT(volume.pitch, 512);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(in.data(), 5, 5, 4);
  copy.dstPtr = volume;
  copy.extent = make_cudaExtent(5, 4, 3);
  copy.kind = kIn;
  OK(cudaMemcpy3D(&copy));
  OK(cudaMemset2D(volume.ptr, volume.pitch, 99, 2, 2));
  OK(cudaMemcpy2D(out.data(), 5, volume.ptr, volume.pitch, 5, 12, kOut));
  in[0] = in[1] = in[5] = in[6] = 99;
  EXPECT(in == out, true);
  FAILS(cudaMemcpy2D(out.data(), 4, volume.ptr, volume.pitch, 5, 2, kOut),
        cudaErrorInvalidPitchValue);
  OK(cudaFree(volume.ptr));
}

void textures(float* device) {
  const float texels[] = {1, 2, 3, 4, 5, 6};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  OK(cudaMallocArray(&resource.res.array.array, &format, 3, 2));
  const cudaArray_t array = resource.res.array.array;
  OK(cudaMemcpy2DToArray(array, 0, 0, texels, 12, 12, 2, kIn));
  FAILS(cudaMemcpy2DToArray(array, 4, 0, texels, 12, 12, 1, kIn), cudaErrorInvalidValue);
  cudaTextureDesc description{};
  description.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  sample<<<1, 1>>>(texture, 1.0f, 1.0f, device);
  EXPECT(read(device), 3);
  sample<<<1, 1>>>(texture, 7.5f, 0.5f, device);  // Wrapping needs normalised coordinates.
  EXPECT(read(device), 3);
  OK(cudaDestroyTextureObject(texture));
  OK(cudaFreeArray(array));

  OK(cudaMemcpy(device, texels, sizeof texels, kIn));
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {device, format, sizeof texels};
  description = {};
  OK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  fetch<<<1, 1>>>(texture, 4, device + 8);
  EXPECT(read(device + 8), 5);
  OK(cudaDestroyTextureObject(texture));
  resource.res.linear.devPtr = device + 1;
  FAILS(cudaCreateTextureObject(&texture, &resource, &description, nullptr), cudaErrorInvalidValue);
}

void events(int* number, cudaStream_t stream) {
  cudaEvent_t start, stop, untimed;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&stop));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  float milliseconds = 0;
  OK(cudaEventQuery(stop));
  FAILS(cudaEventElapsedTime(&milliseconds, start, stop), cudaErrorInvalidResourceHandle);
  OK(cudaEventRecord(start, stream));
  OK(cudaEventRecord(untimed, stream));
  dawdle<<<1, 1, 0, stream>>>(number);
  OK(cudaEventRecord(stop, stream));
  EXPECT(cudaEventQuery(stop), cudaErrorNotReady);
  EXPECT(cudaEventElapsedTime(&milliseconds, start, stop), cudaErrorNotReady);
  OK(cudaGetLastError());
  while (cudaEventQuery(stop) == cudaErrorNotReady) continue;
  OK(cudaEventElapsedTime(&milliseconds, start, stop));
  EXPECT(milliseconds > 0.1f, true);
  FAILS(cudaEventElapsedTime(&milliseconds, untimed, stop), cudaErrorInvalidResourceHandle);
  for (const cudaEvent_t event : {start, stop, untimed}) OK(cudaEventDestroy(event));
}

// Whether waiting by `wait` also waits for slow work in `busy`.
template <typename Wait>
bool waits_for(cudaStream_t busy, int* counter, Wait wait) {
  cudaEvent_t done;
  OK(cudaEventCreate(&done));
  dawdle<<<1, 1, 0, busy>>>(counter);
  OK(cudaEventRecord(done, busy));
  OK(wait());
  const bool waited = cudaEventQuery(done) == cudaSuccess;
  OK(cudaDeviceSynchronize());
  OK(cudaEventDestroy(done));
  return waited;
}

void waiting(int* device, cudaStream_t blocking, cudaStream_t loose) {
  int host = 0, *pinned, *spare;
  int* const other = device + 1;
  OK(cudaMallocHost(&pinned, sizeof(int)));
  OK(cudaMalloc(&spare, sizeof(int)));
  const auto waits = [&](cudaStream_t busy, auto wait) { return waits_for(busy, device, wait); };
  EXPECT(waits(blocking, [&] { return cudaMemcpy(&host, other, 4, kOut); }), true);
  EXPECT(waits(loose, [&] { return cudaMemcpy(&host, other, 4, kOut); }), false);
  EXPECT(waits(blocking, [&] { return cudaMemcpy(other, &host, 4, kIn); }), true);
  EXPECT(waits(nullptr, [&] { return cudaMemcpy(other, spare, 4, cudaMemcpyDefault); }), false);
  EXPECT(waits(nullptr, [&] { return cudaMemset(other, 0, 4); }), false);
  EXPECT(waits(nullptr, [&] { return cudaMemset(pinned, 0, 4); }), true);
  EXPECT(waits(loose, [&] { return cudaMemcpyAsync(pinned, other, 4, kOut, loose); }), false);
  EXPECT(waits(loose, [&] { return cudaMemcpyAsync(&host, other, 4, kOut, loose); }), true);
  EXPECT(waits(loose, [&] { return cudaMemcpyAsync(other, &host, 4, kIn, loose); }), false);
  EXPECT(waits(blocking, [&] { return cudaStreamSynchronize(nullptr); }), true);
  EXPECT(waits(loose, [&] { return cudaStreamSynchronize(nullptr); }), false);
  EXPECT(waits(nullptr, [&] { return cudaStreamSynchronize(blocking); }), false);
  EXPECT(waits(blocking, [&] { return cudaStreamSynchronize(cudaStreamPerThread); }), false);
  OK(cudaHostRegister(&host, sizeof host, 0));
  EXPECT(waits(loose, [&] { return cudaHostUnregister(&host); }), true);
  EXPECT(waits(loose, [&] { return cudaFree(spare); }), true);
  EXPECT(waits(loose, [&] { return cudaFreeHost(pinned); }), true);
}

void graphs(cudaStream_t origin, cudaStream_t branch) {
  int* number;
  OK(cudaMallocHost(&number, sizeof(int)));
  *number = 0;
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  cudaGraph_t graph;
  const auto fork = [&] {
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    append<<<1, 1, 0, origin>>>(number, 1);
    OK(cudaEventRecord(event, origin));
    OK(cudaStreamWaitEvent(branch, event));
    append<<<1, 1, 0, branch>>>(number, 2);
  };
  fork();
  OK(cudaEventRecord(event, branch));
  OK(cudaStreamWaitEvent(origin, event));
  const auto append_three = [](void* at) {
    *static_cast<int*>(at) = 10 * *static_cast<int*>(at) + 3;
  };
  OK(cudaLaunchHostFunc(origin, append_three, number));
  OK(cudaStreamEndCapture(origin, &graph));
  EXPECT(*number, 0);
  std::size_t nodes = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT(nodes, 3);
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphLaunch(executable, origin));
  OK(cudaGraphLaunch(executable, branch));
  OK(cudaStreamSynchronize(branch));
  EXPECT(*number, 123123);
  OK(cudaGraphExecDestroy(executable));

  fork();
  FAILS(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureUnjoined);
  const auto spoils_capture = [&](auto call) {
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    const cudaError_t error = call();
    FAILS(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureInvalidated);
    return error;
  };
  void* memory;
  EXPECT(spoils_capture([&] { return cudaStreamSynchronize(origin); }), 900);
  EXPECT(spoils_capture([&] { return cudaDeviceSynchronize(); }), 900);
  EXPECT(spoils_capture([&] { return cudaMalloc(&memory, 4); }), 900);
  EXPECT(spoils_capture([&] { return cudaMemsetAsync(number, 0, 4, nullptr); }), 906);
  FAILS(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal),
        cudaErrorStreamCaptureUnsupported);
  FAILS(cudaStreamEndCapture(origin, &graph), cudaErrorIllegalState);
  OK(cudaEventDestroy(event));
  OK(cudaFreeHost(number));
}

void reset(const int* device) {
  OK(cudaDeviceReset());
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, device));
  EXPECT(attributes.type, cudaMemoryTypeUnregistered);
  int values[4];
  OK(cudaMemcpyFromSymbol(values, device_values, sizeof values));
  EXPECT(values[2], 3);
}

}  // namespace

int main() {
  int* device;
  cudaStream_t blocking, loose;
  OK(cudaMalloc(&device, 4096));
  OK(cudaMemset(device, 0, 4096));
  OK(cudaStreamCreate(&blocking));
  OK(cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking));
  last_error();
  launches(device);
  allocations(device);
  symbols();
  shaped_copies();
  textures(reinterpret_cast<float*>(device));
  events(device, blocking);
  waiting(device, blocking, loose);
  graphs(blocking, loose);
  reset(device);
  std::printf("%d failures\n", failures);
  return failures == 0 ? 0 : 1;
}
