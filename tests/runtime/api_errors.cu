// Prints the error that each call returns, mostly for calls that CUDA's headers say must fail. The
// simulator must print what an H100 did, which is in api_errors.txt. No kernel here makes a bad
// access. To record it again:
//   nvcc -arch=sm_90 api_errors.cu && ./a.out > api_errors.txt
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

#define TRY(...) show(#__VA_ARGS__, __VA_ARGS__)
#define VALUE(...) std::printf("%s is %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

__device__ int symbol[4];

__global__ void nothing() {}
__global__ void append(int* number, int digit) { *number = 10 * *number + digit; }
__global__ void use_heap(int* out) {
  void* volatile block = malloc(8);
  *out = block != nullptr;
  free(block);
}
__global__ void use_printf(int times) {
  for (int time = 0; time < times; ++time) printf("never\n");
}

namespace {

constexpr cudaMemcpyKind kIn = cudaMemcpyHostToDevice, kOut = cudaMemcpyDeviceToHost,
                         kAny = cudaMemcpyDefault;
constexpr cudaStreamCaptureMode kGlobal = cudaStreamCaptureModeGlobal;
constexpr std::size_t kHugePitch = std::size_t{1} << 31;

// Each group of calls starts with these afresh.
int* device;
int* pinned;
int* managed;
int host[1024];
cudaStream_t stream, other;
cudaEvent_t event;
cudaGraph_t graph;

void show(const char* call, cudaError_t error) {
  std::printf("%s: %s\n", call, cudaGetErrorName(error));
  cudaGetLastError();
}

template <typename Call>
cudaError_t in_another_thread(Call call) {
  cudaError_t error = cudaSuccess;
  std::thread([&] { error = call(); }).join();
  return error;
}

int read(const int* number) {
  cudaDeviceSynchronize();
  int value = 0;
  cudaMemcpy(&value, number, sizeof value, kAny);
  return value;
}

void devices() {
  int value = 0;
  std::size_t size = 0;
  char text[32];
  cudaDeviceProp properties{};
  TRY(cudaSetDevice(-1));
  TRY(cudaGetDeviceProperties(&properties, 99));
  TRY(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  TRY(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  TRY(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
  TRY(cudaInitDevice(99, 0, 0));
  TRY(cudaInitDevice(0, 0, 2));
  TRY(cudaSetDeviceFlags(0x1000));
  TRY(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  TRY(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  TRY(cudaDeviceSetCacheConfig(cudaFuncCache(7)));
  TRY(cudaDeviceGetLimit(&size, cudaLimit(77)));
  TRY(cudaDeviceSetLimit(cudaLimit(77), 1));
  TRY(cudaDeviceGetLimit(&size, cudaLimitDevRuntimeSyncDepth));
  TRY(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4));
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, 2001));
  VALUE((cudaDeviceGetLimit(&size, cudaLimitStackSize), size));
  TRY(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
  TRY(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1 << 30));
  TRY(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1 << 20));
  TRY(cudaCtxResetPersistingL2Cache());
  TRY(cudaDeviceCanAccessPeer(&value, 0, 99));
  TRY(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
  TRY(cudaDeviceEnablePeerAccess(0, 0));
  TRY(cudaDeviceEnablePeerAccess(99, 0));
  TRY(cudaDeviceDisablePeerAccess(0));
  TRY(cudaDeviceDisablePeerAccess(99));
  TRY(cudaDeviceGetPCIBusId(text, 4, 0));
  TRY(cudaDeviceGetPCIBusId(text, 32, 99));
  TRY(cudaDriverGetVersion(nullptr));
  TRY(cudaRuntimeGetVersion(nullptr));
  TRY(cudaGetDeviceCount(nullptr));
  TRY(cudaGetDevice(nullptr));
  TRY(cudaGetDeviceFlags(nullptr));
  TRY(cudaChooseDevice(&value, nullptr));
  TRY(cudaGetDeviceProperties(nullptr, 0));
}

void limits_after_use() {
  nothing<<<1, 1>>>();
  TRY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  TRY(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20));
  use_heap<<<1, 1>>>(device);
  TRY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  TRY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  TRY(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));
  use_printf<<<1, 1>>>(0);
  TRY(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 8 << 20));
  TRY(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  TRY(cudaDeviceReset());
  TRY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
}

void allocations() {
  void* pointer = nullptr;
  std::size_t size = 0;
  unsigned flags = 0;
  TRY(cudaMalloc(nullptr, 4));
  TRY(cudaMallocManaged(&pointer, 0));
  TRY(cudaMallocManaged(&pointer, 4, 0));
  TRY(cudaMallocManaged(&pointer, 4, cudaMemAttachSingle));
  TRY(cudaMallocHost(&pointer, 0));
  TRY(cudaHostAlloc(&pointer, 4, 0x100));
  TRY(cudaMallocPitch(&pointer, nullptr, 4, 4));
  TRY(cudaMallocPitch(&pointer, &size, 0, 4));
  TRY(cudaMallocPitch(&pointer, &size, std::size_t{1} << 30, 1 << 20));
  TRY(cudaFree(pinned));
  TRY(cudaFreeHost(managed));
  TRY(cudaFreeHost(host));
  TRY(cudaFreeHost(pinned + 1));
  TRY(cudaHostRegister(host, 0, 0));
  TRY(cudaHostRegister(nullptr, 4, 0));
  TRY(cudaHostRegister(host, 64, 0x100));
  TRY(cudaHostRegister(pinned, 64, 0));
  TRY(cudaHostRegister(managed, 64, 0));
  TRY(cudaHostUnregister(pinned));
  TRY(cudaHostUnregister(nullptr));
  TRY(cudaHostRegister(host, sizeof host, 0));
  TRY(cudaHostUnregister(host + 1));
  TRY(cudaFreeHost(host));
  TRY(cudaHostUnregister(host));
  TRY(cudaHostGetFlags(&flags, host));
  TRY(cudaHostGetFlags(&flags, device));
  TRY(cudaHostGetDevicePointer(&pointer, pinned, 1));
  TRY(cudaHostGetDevicePointer(&pointer, device, 0));
  TRY(cudaHostGetDevicePointer(&pointer, managed, 0));
  TRY(cudaGetSymbolAddress(&pointer, host));
  TRY(cudaGetSymbolSize(&size, host));
  TRY((cudaGetSymbolAddress(&pointer, symbol), cudaFree(pointer)));
  TRY(cudaPointerGetAttributes(nullptr, device));
  TRY(cudaFree(device));
  TRY(cudaFree(device));
}

void pools() {
  void* pointer = nullptr;
  cudaMemPool_t pool;
  unsigned long long bytes = 0;
  TRY(cudaDeviceGetDefaultMemPool(&pool, 99));
  TRY(cudaDeviceGetDefaultMemPool(&pool, 0));
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttr(77), &bytes));
  TRY(cudaMallocAsync(&pointer, 0, stream));
  TRY(cudaFreeAsync(host, stream));
  TRY(cudaFreeAsync(pinned, stream));
  TRY(cudaFreeAsync(managed, stream));
  TRY(cudaFreeAsync(device, stream));
  cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  cudaMemAccessFlags granted{};
  TRY(cudaMemPoolSetAccess(pool, &access, 1));
  VALUE((cudaMemPoolGetAccess(&granted, pool, &access.location), granted));
  TRY((access.flags = cudaMemAccessFlagsProtNone, cudaMemPoolSetAccess(pool, &access, 1)));
  TRY((access = {{cudaMemLocationTypeDevice, 99}, granted},
       cudaMemPoolSetAccess(pool, &access, 1)));
}

cudaError_t prefetch(const void* pointer, std::size_t bytes, int to) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(pointer, bytes, {cudaMemLocationTypeDevice, to}, 0, stream);
#else
  return cudaMemPrefetchAsync(pointer, bytes, to, stream);
#endif
}

cudaError_t advise(const void* pointer, std::size_t bytes, int advice, int to) {
#if CUDART_VERSION >= 13000
  return cudaMemAdvise(pointer, bytes, cudaMemoryAdvise(advice), {cudaMemLocationTypeDevice, to});
#else
  return cudaMemAdvise(pointer, bytes, cudaMemoryAdvise(advice), to);
#endif
}

void managed_memory() {
  TRY(prefetch(managed, 64, 0));
  TRY(prefetch(managed, 0, 0));
  TRY(prefetch(device, 64, 0));
  TRY(prefetch(pinned, 64, 0));
  TRY(prefetch(managed, 64, 99));
  TRY(prefetch(managed, 1 << 30, 0));
  TRY(advise(managed, 64, cudaMemAdviseSetReadMostly, 99));
  TRY(advise(managed, 64, cudaMemAdviseUnsetPreferredLocation, 99));
  TRY(advise(managed, 64, cudaMemAdviseSetPreferredLocation, 99));
  TRY(advise(managed, 64, cudaMemAdviseSetAccessedBy, 99));
  TRY(advise(managed, 0, cudaMemAdviseSetReadMostly, 0));
  TRY(advise(managed, 64, 77, 0));
  TRY(advise(device, 64, cudaMemAdviseSetReadMostly, 0));
  TRY(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachSingle));
  TRY(cudaStreamAttachMemAsync(stream, managed, sizeof host, cudaMemAttachGlobal));
  TRY(cudaStreamAttachMemAsync(stream, managed, 64, cudaMemAttachGlobal));
  TRY(cudaStreamAttachMemAsync(stream, managed + 1, 0, cudaMemAttachGlobal));
  TRY(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachSingle));
  TRY(cudaStreamAttachMemAsync(stream, managed, 0, 3));
  TRY(cudaStreamAttachMemAsync(stream, device, 0, cudaMemAttachGlobal));
}

void copies() {
  TRY(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
  TRY(cudaMemcpy(device, host, 0, cudaMemcpyKind(7)));
  TRY(cudaMemcpy(host, host + 8, 4, kIn));
  TRY(cudaMemcpy(device + 1, host, sizeof host, kIn));
  TRY(cudaMemset(device + 1, 0, sizeof host));
  TRY(cudaMemset(nullptr, 0, 4));
  TRY(cudaMemcpyPeer(device, 99, device + 8, 0, 4));
  TRY(cudaMemcpy2D(device, 4, host, 8, 8, 2, kIn));
  TRY(cudaMemcpy2D(device, 4, host, 8, 8, 1, kIn));
  TRY(cudaMemcpy2D(device, 0, host, 0, 8, 0, kIn));
  TRY(cudaMemcpy2D(device, kHugePitch, host, 8, 8, 1, kIn));
  TRY(cudaMemcpy2D(device, 8, host, kHugePitch, 8, 1, kIn));
  TRY(cudaMemcpy2D(device, 512, host, 8, 8, 9, kIn));
  TRY(cudaMemset2D(device, 4, 0, 8, 1));
  TRY(cudaMemset3D({device, 16, 16, 2}, 0, {16, 3, 2}));
  TRY(cudaMemcpyToSymbol(symbol, host, 17));
  TRY(cudaMemcpyToSymbol(symbol, host, 0, 99));
  TRY(cudaMemcpyFromSymbol(host, symbol, 4, 0, kIn));
  TRY(cudaMemcpyToSymbol("symbol", host, 4));

  const cudaChannelFormatDesc words = cudaCreateChannelDesc<int>(),
                              bytes = cudaCreateChannelDesc<char>();
  cudaArray_t of_words, of_bytes;
  cudaMallocArray(&of_words, &words, 8, 8);
  cudaMallocArray(&of_bytes, &bytes, 32, 8);
  TRY(cudaMemcpy2DToArray(of_words, 0, 7, host, 32, 32, 2, kIn));
  TRY(cudaMemcpy2DToArray(of_words, 0, 0, host, 16, 32, 2, kIn));
  TRY(cudaMemcpy2DToArray(of_words, 0, 0, host, 32, 32, 2, kOut));
  TRY(cudaMemcpy2DToArray(of_words, 2, 0, host, 32, 4, 2, kIn));
  TRY(cudaMemcpy2DToArray(of_words, 0, 0, host, 32, 6, 2, kIn));
  TRY(cudaMemcpy2DToArray(nullptr, 0, 0, host, 32, 32, 2, kIn));
  TRY(cudaMemcpy2DFromArray(host, 32, of_words, 0, 0, 32, 2, kIn));
  TRY(cudaMemcpy2DArrayToArray(of_words, 0, 0, of_bytes, 0, 0, 32, 2, kIn));
  TRY(cudaMemcpy2DArrayToArray(of_words, 0, 0, of_bytes, 0, 0, 32, 2));
  const auto copy_3d = [&](cudaArray_t to_array, cudaPitchedPtr to, cudaArray_t from_array,
                           cudaPitchedPtr from, cudaExtent extent) {
    const cudaMemcpy3DParms copy{from_array, {}, from, to_array, {}, to, extent, kAny};
    return cudaMemcpy3D(&copy);
  };
  TRY(copy_3d(of_words, {}, of_bytes, {}, {4, 4, 1}));
  TRY(copy_3d(of_words, {device, 32, 32, 8}, nullptr, {host, 32, 32, 8}, {4, 4, 1}));
  TRY(copy_3d(of_words, {}, nullptr, {}, {4, 4, 1}));
  TRY(copy_3d(of_words, {}, nullptr, {host, 32, 32, 8}, {4, 4, 2}));
  TRY(copy_3d(nullptr, {device, 8, 8, 8}, nullptr, {host, 32, 32, 8}, {16, 4, 2}));
  TRY(copy_3d(nullptr, {device, 32, 32, 2}, nullptr, {host, 32, 32, 8}, {16, 4, 2}));
  TRY(copy_3d(nullptr, {device, 32, 32, 0}, nullptr, {host, 32, 32, 0}, {16, 4, 1}));
  TRY(copy_3d(nullptr, {device, 0, 0, 0}, nullptr, {host, 0, 0, 0}, {16, 1, 1}));
  TRY(copy_3d(nullptr, {device, kHugePitch, 32, 1}, nullptr, {host, 32, 32, 1}, {16, 1, 1}));
  TRY(cudaMemcpy3D(nullptr));
}

void textures() {
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>(),
                              ints = cudaCreateChannelDesc<int>(),
                              three = {8, 8, 8, 0, cudaChannelFormatKindSigned};
  cudaArray_t array;
  TRY(cudaMallocArray(&array, &floats, 0, 4));
  TRY(cudaMallocArray(&array, &floats, 1 << 20, 0));
  TRY(cudaMallocArray(&array, &floats, 4, 1 << 20));
  TRY(cudaMallocArray(&array, &three, 4, 4));
  TRY(cudaMallocArray(&array, &floats, 4, 4, 0x10000));
  TRY(cudaMallocArray(&array, &floats, 4, 0, cudaArrayTextureGather));
  TRY(cudaMalloc3DArray(&array, &floats, {4, 0, 4}));
  TRY(cudaMalloc3DArray(&array, &floats, {4, 4, 4}, cudaArrayTextureGather));
  TRY(cudaMalloc3DArray(&array, &floats, {4, 4, 20000}));
  TRY(cudaFreeArray(nullptr));

  cudaTextureObject_t texture;
  cudaTextureDesc how{};
  const auto linear = [&](void* at, cudaChannelFormatDesc format, std::size_t size) {
    cudaResourceDesc where{cudaResourceTypeLinear};
    where.res.linear = {at, format, size};
    return cudaCreateTextureObject(&texture, &where, &how, nullptr);
  };
  const auto pitched = [&](void* at, cudaChannelFormatDesc format, std::size_t width,
                           std::size_t height, std::size_t pitch) {
    cudaResourceDesc where{cudaResourceTypePitch2D};
    where.res.pitch2D = {at, format, width, height, pitch};
    return cudaCreateTextureObject(&texture, &where, &how, nullptr);
  };
  TRY(linear(nullptr, floats, 64));
  TRY(linear(device + 8, floats, 64));
  TRY(linear(device, three, 64));
  TRY(linear(device, floats, 0));
  TRY(pitched(device, floats, 8, 2, 36));
  TRY(pitched(device + 8, floats, 8, 2, 32));
  TRY(pitched(device, floats, 8, 1, 1 << 22));
  TRY((how.filterMode = cudaFilterModeLinear, pitched(device, ints, 8, 2, 32)));
  TRY(linear(device, floats, 64));
  TRY((how = {}, how.readMode = cudaReadModeNormalizedFloat, pitched(device, ints, 8, 2, 32)));
  TRY(pitched(device, floats, 8, 2, 32));
  TRY((how = {}, how.filterMode = cudaTextureFilterMode(5), pitched(device, floats, 8, 2, 32)));
  TRY((how = {}, how.addressMode[0] = cudaTextureAddressMode(9),
       pitched(device, floats, 8, 2, 32)));
  TRY(cudaCreateTextureObject(&texture, nullptr, &how, nullptr));
  TRY(cudaDestroyTextureObject(0));
}

cudaError_t launch_with(void (*kernel)(), dim3 grid, cudaLaunchAttribute attribute) {
  const cudaLaunchConfig_t config{grid, 32, 0, stream, &attribute, 1};
  return cudaLaunchKernelEx(&config, kernel);
}

cudaLaunchAttribute cluster(unsigned x, unsigned y = 1, unsigned z = 1) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {x, y, z};
  return attribute;
}

void launches() {
  const void* const not_a_kernel = host;
  cudaFuncAttributes attributes;
  int count = 0;
  std::size_t size = 0;
  TRY(cudaLaunchKernel(not_a_kernel, 1, 1, nullptr, 0, stream));
  TRY(cudaLaunchKernel(static_cast<const void*>(nullptr), 1, 1, nullptr, 0, stream));
  TRY(cudaFuncGetAttributes(&attributes, not_a_kernel));
  TRY(cudaFuncSetCacheConfig(not_a_kernel, cudaFuncCachePreferL1));
  TRY(cudaFuncSetCacheConfig(nothing, cudaFuncCache(7)));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttribute(77), 0));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, -1));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, nothing, 0, 0));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, nothing, 2048, 0));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&count, nothing, 32, 0, 2));
  TRY(cudaOccupancyAvailableDynamicSMemPerBlock(&size, nothing, 0, 32));
  TRY(cudaOccupancyAvailableDynamicSMemPerBlock(&size, nothing, 99, 32));
  TRY(cudaLaunchHostFunc(stream, nullptr, nullptr));
  TRY(launch_with(nothing, 1, {cudaLaunchAttributeID(99)}));
  cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  TRY(launch_with(nothing, 1, overlap));
  TRY(launch_with(nothing, 4, cluster(2)));
  TRY(launch_with(nothing, 3, cluster(2)));
  TRY(launch_with(nothing, 4, cluster(2, 2)));
  TRY(launch_with(nothing, 4, cluster(0, 0, 0)));
  TRY(launch_with(nothing, 4, cluster(2, 0)));
  TRY(launch_with(nothing, 16, cluster(16)));
  cudaLaunchAttribute pair = cluster(2);
  cudaLaunchConfig_t config{16, 1024, 0, stream, &pair, 0};
  TRY(cudaOccupancyMaxActiveClusters(&count, nothing, &config));
  VALUE((cudaOccupancyMaxPotentialClusterSize(&count, nothing, &config), count));
  VALUE((config.numAttrs = 1, cudaOccupancyMaxActiveClusters(&count, nothing, &config), count));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  TRY(launch_with(nothing, 16, cluster(16)));
  TRY(launch_with(nothing, 32, cluster(32)));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeRequiredClusterWidth, 2));
  TRY((nothing<<<4, 1>>>(), cudaGetLastError()));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeRequiredClusterHeight, 1));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeRequiredClusterDepth, 1));
  TRY((nothing<<<4, 1>>>(), cudaGetLastError()));
  TRY((nothing<<<3, 1>>>(), cudaGetLastError()));
  TRY(launch_with(nothing, 4, cluster(4)));
  TRY(cudaDeviceSynchronize());
}

void streams_and_events() {
  cudaStream_t made;
  cudaEvent_t marker;
  float milliseconds = 0;
  TRY(cudaStreamCreateWithFlags(&made, 2));
  TRY(cudaStreamCreateWithPriority(&made, 0, -100));
  TRY(cudaStreamDestroy(nullptr));
  TRY(cudaStreamDestroy(cudaStreamLegacy));
  TRY(cudaStreamDestroy(cudaStreamPerThread));
  TRY(cudaStreamWaitEvent(stream, event, 2));
  TRY(cudaStreamWaitEvent(stream, event, cudaEventWaitExternal));
  TRY(cudaStreamWaitEvent(stream, nullptr));
  TRY(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  TRY(cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 1));
  TRY(cudaEventCreateWithFlags(&marker, 8));
  TRY(cudaEventCreateWithFlags(&marker, cudaEventInterprocess));
  TRY(cudaEventCreateWithFlags(&marker, cudaEventInterprocess | cudaEventDisableTiming));
  TRY(cudaEventRecord(nullptr, stream));
  TRY(cudaEventRecordWithFlags(event, stream, 2));
  TRY(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  TRY(cudaEventQuery(nullptr));
  TRY(cudaEventSynchronize(nullptr));
  TRY(cudaEventDestroy(nullptr));
  TRY(cudaEventElapsedTime(nullptr, event, event));
  TRY(cudaEventElapsedTime(&milliseconds, nullptr, event));
  cudaStreamAttrValue value{};
  value.accessPolicyWindow = {device, 64, 0.5f, cudaAccessPropertyPersisting,
                              cudaAccessPropertyStreaming};
  TRY(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
  TRY(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  TRY((value.accessPolicyWindow.hitRatio = 2,
       cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value)));
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  VALUE(properties.accessPolicyMaxWindowSize);
  VALUE(8 * std::size_t(properties.persistingL2CacheMaxSize) / properties.l2CacheSize);
}

// Makes the call while `stream` is being captured, and then ends the capture.
#define IN_CAPTURE(...)                    \
  cudaStreamBeginCapture(stream, kGlobal); \
  TRY(__VA_ARGS__);                        \
  show("  then the capture", cudaStreamEndCapture(stream, &graph))

void captures() {
  void* pointer = nullptr;
  cudaStreamCaptureStatus status;
  cudaStreamCaptureMode mode = cudaStreamCaptureMode(7);
  cudaGraphExec_t executable;
  cudaGraphCreate(&graph, 0);
  cudaGraphInstantiate(&executable, graph, 0);
  nothing<<<1, 1>>>();
  TRY(cudaStreamBeginCapture(stream, mode));
  TRY(cudaThreadExchangeStreamCaptureMode(&mode));
  TRY(cudaStreamBeginCapture(cudaStreamLegacy, kGlobal));
  TRY(cudaStreamEndCapture(nullptr, &graph));
  IN_CAPTURE(cudaStreamBeginCapture(stream, kGlobal));
  IN_CAPTURE(cudaStreamIsCapturing(nullptr, &status));
  IN_CAPTURE(cudaStreamQuery(stream));
  IN_CAPTURE(cudaStreamQuery(other));
  IN_CAPTURE(cudaStreamSynchronize(other));
  IN_CAPTURE(cudaStreamSynchronize(nullptr));
  IN_CAPTURE(cudaEventQuery(event));
  IN_CAPTURE(cudaEventSynchronize(event));
  cudaEventRecord(event, other);
  cudaDeviceSynchronize();
  IN_CAPTURE(cudaEventQuery(event));
  IN_CAPTURE(cudaEventSynchronize(event));
  IN_CAPTURE(cudaStreamWaitEvent(stream, event));
  IN_CAPTURE(cudaStreamWaitEvent(stream, event, cudaEventWaitExternal));
  IN_CAPTURE(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  IN_CAPTURE((cudaEventRecord(event, stream), cudaEventQuery(event)));
  TRY(cudaEventSynchronize(event));
  TRY(cudaStreamWaitEvent(other, event));
  IN_CAPTURE((cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event),
              cudaStreamEndCapture(other, &graph)));
  IN_CAPTURE(cudaMemcpy(device, host, 4, kIn));
  IN_CAPTURE(cudaMemset(device, 0, 4));
  IN_CAPTURE(cudaMemcpyAsync(device, host, 4, kIn, stream));
  IN_CAPTURE(cudaMemcpyAsync(host, device, 4, kOut, stream));
  IN_CAPTURE(cudaMemcpyAsync(device, nullptr, 4, kIn, stream));
  IN_CAPTURE((nothing<<<0, 1, 0, stream>>>(), cudaGetLastError()));
  IN_CAPTURE(cudaMallocHost(&pointer, 4));
  IN_CAPTURE(cudaMallocManaged(&pointer, 4));
  IN_CAPTURE(cudaFree(device));
  IN_CAPTURE(cudaFree(nullptr));
  IN_CAPTURE(cudaFreeHost(pinned));
  IN_CAPTURE(cudaHostRegister(host, sizeof host, 0));
  IN_CAPTURE(cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
  IN_CAPTURE(cudaStreamAttachMemAsync(stream, managed));
  IN_CAPTURE(prefetch(managed, 64, 0));
  IN_CAPTURE(cudaGraphLaunch(executable, stream));
  IN_CAPTURE(in_another_thread([&] { return cudaMalloc(&pointer, 4); }));
  IN_CAPTURE(in_another_thread([] { return cudaStreamEndCapture(stream, &graph); }));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  TRY(cudaStreamSynchronize(other));
  TRY(in_another_thread([] { return cudaStreamEndCapture(stream, &graph); }));
}

// CUDA 13 added an argument to each call about edges.
#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA nullptr,
#else
#define NO_EDGE_DATA
#endif

struct Append {
  Append(int* number, int digit) : number(number), digit(digit) {}
  operator const cudaKernelNodeParams*() const { return &parameters; }

  int* number;
  int digit;
  void* arguments[2] = {&number, &digit};
  cudaKernelNodeParams parameters{reinterpret_cast<void*>(append), 1, 1, 0, arguments};
};

cudaGraphNode_t add_append(cudaGraph_t to, int digit, std::vector<cudaGraphNode_t> after = {}) {
  cudaGraphNode_t node = nullptr;
  cudaGraphAddKernelNode(&node, to, after.data(), after.size(), Append(device, digit));
  return node;
}

int run(cudaGraphExec_t executable) {
  cudaMemsetAsync(device, 0, sizeof(int), stream);
  cudaGraphLaunch(executable, stream);
  return read(device);
}

int run(cudaGraph_t whole) {
  cudaGraphExec_t executable = nullptr;
  return cudaGraphInstantiate(&executable, whole, 0) == cudaSuccess ? run(executable) : -1;
}

void graph_edits() {
  cudaGraph_t clone, outer;
  cudaGraphNode_t node, nodes[4], ends[4];
  cudaGraphExec_t executable;
  std::size_t count = 0;
  TRY(cudaGraphCreate(&graph, 1));
  cudaGraphCreate(&graph, 0);
  VALUE(run(graph));
  const cudaGraphNode_t one = add_append(graph, 1), two = add_append(graph, 2, {one}),
                        three = add_append(graph, 3);
  TRY(cudaGraphAddDependencies(graph, &three, &one, NO_EDGE_DATA 1));
  VALUE(run(graph));
  TRY(cudaGraphAddDependencies(graph, &three, &one, NO_EDGE_DATA 1));
  TRY(cudaGraphAddDependencies(graph, &one, &one, NO_EDGE_DATA 1));
  TRY(cudaGraphRemoveDependencies(graph, &three, &two, NO_EDGE_DATA 1));
  TRY(cudaGraphAddDependencies(graph, &two, &three, NO_EDGE_DATA 1));
  TRY(cudaGraphInstantiate(&executable, graph, 0));
  TRY(cudaGraphRemoveDependencies(graph, &three, &one, NO_EDGE_DATA 1));
  VALUE(run(graph));
  VALUE((count = 4, cudaGraphGetNodes(graph, nodes, &count), count));
  VALUE(nodes[0] == one && nodes[2] == three && nodes[3] == nullptr);
  VALUE((count = 2, cudaGraphGetNodes(graph, nodes, &count), count));
  TRY((count = 0, cudaGraphGetNodes(graph, nodes, &count)));
  VALUE((count = 4, cudaGraphGetRootNodes(graph, nodes, &count), count));
  VALUE((count = 4, cudaGraphGetEdges(graph, nodes, ends, NO_EDGE_DATA & count), count));
  VALUE(nodes[0] == one && ends[0] == two && nodes[1] == two && ends[1] == three);
  VALUE((cudaGraphNodeGetDependencies(one, nullptr, NO_EDGE_DATA & count), count));
  VALUE((count = 4, cudaGraphNodeGetDependentNodes(two, nodes, NO_EDGE_DATA & count),
         nodes[0] == three));

  cudaGraphClone(&clone, graph);
  TRY(cudaGraphAddEmptyNode(&node, clone, &one, 1));
  TRY(cudaGraphAddDependencies(clone, &one, &three, NO_EDGE_DATA 1));
  TRY(cudaGraphNodeFindInClone(&node, two, graph));
  TRY(cudaGraphNodeFindInClone(&node, two, clone));
  TRY(cudaGraphKernelNodeSetParams(node, Append(device, 7)));
  VALUE(run(clone));
  VALUE(run(graph));
  cudaKernelNodeParams kernel{};
  VALUE((cudaGraphKernelNodeGetParams(node, &kernel), *static_cast<int*>(kernel.kernelParams[1])));
  VALUE(kernel.func == reinterpret_cast<void*>(append));
  cudaMemsetParams fill{};
  TRY(cudaGraphMemsetNodeGetParams(node, &fill));
  TRY(cudaGraphDestroyNode(three));
  VALUE(run(graph));

  cudaGraphCreate(&outer, 0);
  TRY(cudaGraphAddChildGraphNode(&node, outer, nullptr, 0, graph));
  add_append(outer, 4, {node});
  add_append(graph, 9, {two});
  VALUE(run(outer));
  TRY(cudaGraphChildGraphNodeGetGraph(node, &clone));
  VALUE((count = 4, cudaGraphGetNodes(clone, nodes, &count), add_append(clone, 5, {nodes[1]}),
         run(outer)));
  const cudaGraphNode_t twice[] = {one, one};
  TRY(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  TRY(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  TRY(cudaGraphAddEmptyNode(&node, nullptr, nullptr, 0));
  TRY(cudaGraphInstantiate(&executable, graph, 0x1000));
  TRY(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUpload));
  TRY(cudaGraphInstantiate(
      &executable, graph,
      cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagDeviceLaunch));
  TRY(cudaGraphLaunch(nullptr, stream));
  TRY(cudaGraphExecDestroy(nullptr));
  TRY(cudaGraphDestroy(nullptr));
  TRY(cudaGraphDestroyNode(nullptr));
  TRY(cudaGraphDestroy(clone));
}

void graph_nodes() {
  cudaGraphNode_t node, fill, copy, function, record;
  cudaGraphCreate(&graph, 0);
  const auto add_kernel = [&](cudaKernelNodeParams kernel) {
    return cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);
  };
  const auto add_memset = [&](cudaMemsetParams set) {
    return cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &set);
  };
  TRY(add_kernel({reinterpret_cast<void*>(nothing), 1, 2048}));
  TRY(add_kernel({reinterpret_cast<void*>(nothing), 0, 1}));
  TRY(add_kernel({reinterpret_cast<void*>(append), 1, 1}));
  TRY(add_kernel({host, 1, 1}));
  TRY(add_memset({device, 0, 7, 3, 4, 1}));
  TRY(add_memset({device, 0, 7, 4, 2000, 1}));
  TRY(add_memset({device, 0, 7, 4, 0, 1}));
  TRY(add_memset({device, 0, 7, 4, 4, 0}));
  TRY(add_memset({device, 8, 7, 4, 4, 2}));
  TRY(add_memset({host, 0, 7, 4, 4, 1}));
  TRY(add_memset({reinterpret_cast<char*>(device) + 1, 0, 7, 4, 4, 1}));
  TRY(cudaGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, device, host, 0, kIn));
  TRY(cudaGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, device + 1, host, sizeof host, kIn));
  const cudaHostNodeParams no_function{};
  TRY(cudaGraphAddHostNode(&function, graph, nullptr, 0, &no_function));

  cudaGraphCreate(&graph, 0);
  TRY(add_memset({device, 0, 0x10203, 2, 2, 1}));
  VALUE(run(graph));
  cudaGraphCreate(&graph, 0);
  TRY(add_memset({device, 0, 0x203, 2, 2, 1}));
  VALUE(run(graph));
  TRY(cudaGraphAddMemcpyNode1D(&copy, graph, &fill, 1, pinned, device, 4, kOut));
  const cudaHostNodeParams increment{[](void* number) { ++*static_cast<int*>(number); }, pinned};
  TRY(cudaGraphAddHostNode(&function, graph, &copy, 1, &increment));
  TRY(cudaGraphAddMemcpyNodeToSymbol(&node, graph, &function, 1, symbol, pinned, 4, 8, kIn));
  TRY(cudaGraphAddMemcpyNodeFromSymbol(&node, graph, &node, 1, device, symbol, 4, 8, kAny));
  TRY(cudaGraphAddEventRecordNode(&record, graph, &node, 1, event));
  VALUE(run(graph));
  float milliseconds = 0;
  TRY(cudaEventElapsedTime(&milliseconds, event, event));
  cudaGraphNodeType type;
  for (const cudaGraphNode_t each : {fill, copy, function, record})
    VALUE((cudaGraphNodeGetType(each, &type), type));
  cudaMemcpy3DParms copied{};
  VALUE((cudaGraphMemcpyNodeGetParams(copy, &copied), copied.extent.width));
  VALUE(copied.srcPtr.ptr == device && copied.dstPtr.ptr == pinned);

  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph, 0);
  cudaMemsetParams set{device, 0, 5, 4, 1, 1};
  TRY(cudaGraphExecMemsetNodeSetParams(executable, fill, &set));
  VALUE(run(executable));
  TRY(cudaGraphExecMemsetNodeSetParams(executable, copy, &set));
  TRY(cudaGraphExecMemcpyNodeSetParams1D(executable, copy, pinned, device, 0, kOut));
  TRY(cudaGraphExecMemcpyNodeSetParams1D(executable, copy, device + 8, device, 4, kAny));
  TRY(cudaGraphExecKernelNodeSetParams(executable, add_append(graph, 1), Append(device, 2)));
  TRY(cudaGraphNodeSetEnabled(executable, function, 0));
  TRY(cudaGraphNodeSetEnabled(executable, fill, 0));
  TRY(cudaGraphMemsetNodeSetParams(copy, &set));
}

template <typename Work>
cudaGraph_t captured(Work work) {
  cudaGraph_t made = nullptr;
  cudaStreamBeginCapture(stream, kGlobal);
  work();
  cudaStreamEndCapture(stream, &made);
  return made;
}

void graph_updates() {
  const auto digit = [](int value) { append<<<1, 1, 0, stream>>>(device, value); };
  cudaGraphExec_t executable;
  cudaGraphExecUpdateResultInfo info{};
  const auto update = [&](cudaGraph_t to) {
    const cudaError_t error = cudaGraphExecUpdate(executable, to, &info);
    std::printf("result %d, ", info.result);
    return error;
  };
  cudaGraphNode_t nodes[2];
  std::size_t count = 2;
  graph = captured([&] { digit(1), digit(2); });
  cudaGraphGetNodes(graph, nodes, &count);
  cudaGraphInstantiate(&executable, graph, 0);
  TRY(cudaGraphExecKernelNodeSetParams(executable, nodes[1], Append(device, 5)));
  VALUE(run(executable));
  VALUE(run(graph));
  TRY(cudaGraphNodeSetEnabled(executable, nodes[0], 0));
  VALUE(run(executable));
  TRY(update(captured([&] { digit(3), digit(4); })));
  VALUE(run(executable));
  TRY(cudaGraphNodeSetEnabled(executable, nodes[0], 1));
  VALUE(run(executable));
  TRY(update(captured([&] { digit(3); })));
  TRY(update(captured([&] { digit(8), cudaMemsetAsync(device, 0, 4, stream); })));
  VALUE(run(executable));
  TRY(update(captured([&] { digit(6), nothing<<<2, 2, 0, stream>>>(); })));
  TRY(update(
      captured([&] { digit(6), cudaLaunchCooperativeKernel(nothing, 1, 1, nullptr, 0, stream); })));

  const auto instantiate = [&](auto work) { cudaGraphInstantiate(&executable, captured(work), 0); };
  instantiate([] { cudaMemcpyAsync(device, pinned, 4, kAny, stream); });
  TRY(update(captured([] { cudaMemcpyAsync(device + 1, pinned + 1, 8, kAny, stream); })));
  TRY(update(captured([] { cudaMemcpyAsync(device, device + 8, 4, kAny, stream); })));
  TRY(update(captured([] { cudaMemcpy2DAsync(device, 16, pinned, 16, 4, 2, kAny, stream); })));
  instantiate([] { cudaMemset2DAsync(device, 16, 0, 4, 2, stream); });
  TRY(update(captured([] { cudaMemset2DAsync(device + 4, 16, 1, 4, 2, stream); })));
  TRY(update(captured([] { cudaMemset2DAsync(device, 16, 0, 4, 3, stream); })));

  // A node that is added by hand in the middle of a capture.
  VALUE(run(captured([&] {
    digit(1);
    cudaStreamCaptureStatus status;
    const cudaGraphNode_t* tail = nullptr;
    cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &tail, NO_EDGE_DATA & count);
    cudaGraphNode_t added = add_append(graph, 2, {tail, tail + count});
    cudaStreamUpdateCaptureDependencies(stream, &added, NO_EDGE_DATA 1,
                                        cudaStreamSetCaptureDependencies);
    digit(3);
  })));
}

}  // namespace

// With a number, it runs only that group.
int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  int number = 0;
  for (const auto group :
       {devices, limits_after_use, allocations, pools, managed_memory, copies, textures, launches,
        streams_and_events, captures, graph_edits, graph_nodes, graph_updates}) {
    if (argc > 1 && std::atoi(argv[1]) != number++) continue;
    cudaMalloc(&device, sizeof host);
    cudaMemset(device, 0, sizeof host);
    cudaMallocHost(&pinned, sizeof host);
    cudaMallocManaged(&managed, sizeof host);
    cudaStreamCreate(&stream);
    cudaStreamCreate(&other);
    cudaEventCreate(&event);
    group();
    cudaDeviceReset();
    std::puts("");
  }
}
