// Prints what calls of cuBLAS and cuFFT return and compute. The stand-ins must print what NVIDIA's
// libraries did on an H100, which is in libraries.txt. To record it again:
//   nvcc -arch=sm_90 libraries.cu -lcublas -lcufft && ./a.out | grep -v '^ \*\*' > libraries.txt
#include <cublas_v2.h>
#include <cufft.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define TRY(...) std::printf("%s: %d\n", #__VA_ARGS__, static_cast<int>(__VA_ARGS__))
// Fills the buffers with small whole numbers of type T, makes the call, and digests `c` as Result.
#define RUN(T, Result, ...) \
  fill<T, Result>();        \
  TRY(__VA_ARGS__);         \
  digest<Result>()

namespace {

constexpr int kCount = 100'000;
constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;

struct Buffer {
  char* bytes;
  template <typename Element>
  operator Element*() const {
    return reinterpret_cast<Element*>(bytes);
  }
} a, b, c;
cublasHandle_t handle;
cudaStream_t stream;

template <typename Element>
void fill_one(Buffer buffer, unsigned seed) {
  std::vector<Element> values(kCount);
  for (Element& value : values) {
    seed = seed * 1664525 + 1013904223;
    value = Element(static_cast<float>(seed >> 16 & 7) - 3);
  }
  cudaMemcpy(buffer, values.data(), kCount * sizeof(Element), cudaMemcpyDefault);
}

template <typename Input, typename Result>
void fill() {
  fill_one<Input>(a, 1);
  fill_one<Input>(b, 2);
  fill_one<Result>(c, 3);
  cudaDeviceSynchronize();
}

// Each place has its own weight, so that an element in the wrong place shows too.
template <typename Element>
void digest() {
  std::vector<Element> values(kCount);
  cudaDeviceSynchronize();
  cudaMemcpy(values.data(), c, kCount * sizeof(Element), cudaMemcpyDefault);
  double sum = 0;
  for (int at = 0; at < kCount; ++at) sum += static_cast<double>(values[at]) * (at * 7 % 31 - 15);
  std::printf("  gives %.0f\n", sum);
}

void handles() {
  cudaStream_t found = stream;
  cublasPointerMode_t pointers;
  cublasMath_t math;
  TRY((cublasGetStream(handle, &found), found == nullptr));
  TRY((cublasSetStream(handle, stream), cublasGetStream(handle, &found), found == stream));
  TRY((cublasGetPointerMode(handle, &pointers), pointers));
  TRY(cublasSetPointerMode(handle, cublasPointerMode_t(5)));
  TRY((cublasSetMathMode(handle, CUBLAS_PEDANTIC_MATH), cublasGetMathMode(handle, &math), math));
  TRY(cublasSetWorkspace(handle, a.bytes + 16, 1024));
  TRY(cublasSetStream(nullptr, stream));
  TRY(cublasDestroy(nullptr));
  std::puts(cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE));

  float host[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  RUN(float, float, cublasSetVector(6, 4, host, 2, c, 3));
  RUN(float, float, cublasSetMatrix(3, 2, 4, host, 4, c, 7));
  RUN(float, float, cublasSetMatrixAsync(3, 4, 4, host, 3, c, 3, stream));
  TRY((cublasGetVector(4, 4, c, 2, host, 1), host[3]));
  TRY((cublasGetMatrix(2, 2, 4, c, 5, host, 3), host[4]));
  TRY(cublasSetVector(4, 4, host, 0, c, 1));
  TRY(cublasSetVector(0, 4, host, 1, c, 1));
  TRY(cublasSetVector(4, 0, host, 1, c, 1));
  TRY(cublasSetMatrix(3, 2, 4, host, 2, c, 3));
}

void vectors() {
  const float two = 2, one = 1, zero = 0;
  const double three = 3;
  float result = -1;
  double wide = -1;
  RUN(float, float, cublasSaxpy(handle, 1000, &two, a, 1, c, 1));
  RUN(float, float, cublasSaxpy(handle, 301, &two, a, -2, c, 3));
  RUN(float, float, cublasSaxpy(handle, 301, &two, a, 0, c, -1));
  RUN(float, float, cublasSaxpy(handle, -1, &two, a, 1, c, 1));
  RUN(float, float, cublasSaxpy(handle, 1000, &two, c, 1, c, 1));
  RUN(double, double, cublasDaxpy(handle, 777, &three, a, 1, c, 2));
  RUN(float, float, cublasScopy(handle, 500, a, 2, c, -1));
  RUN(double, double, cublasDcopy(handle, 500, a, 1, c, 1));
  RUN(float, float, cublasSscal(handle, 999, &two, c, 2));
  RUN(float, float, cublasSscal(handle, 999, &two, c, -1));
  RUN(float, float, cublasSscal(handle, 999, &zero, c, 1));
  RUN(double, double, cublasDscal(handle, 999, &three, c, 1));
  TRY((cublasDdot(handle, 5000, a, 2, b, -1, &wide), wide));
  TRY((cublasDnrm2(handle, 5000, a, 3, &wide), 100 * wide));
  fill<float, float>();
  TRY((cublasSdot(handle, 50001, a, 1, b, 1, &result), result));
  TRY((cublasSnrm2(handle, 5000, a, 1, &result), result));
  TRY((cublasSdot(handle, 0, a, 1, b, 1, &result), result));
  RUN(float, float, cublasSgemv(handle, N, 300, 77, &two, a, 301, b, 1, &one, c, 1));
  RUN(float, float, cublasSgemv(handle, T, 300, 77, &two, a, 300, b, -2, &zero, c, 3));
  RUN(float, float, cublasSgemv(handle, N, 30, 0, &two, a, 30, b, 1, &two, c, 1));
  RUN(double, double, cublasDgemv(handle, N, 5, 600, &three, a, 5, b, 1, &three, c, -1));
  TRY(cublasSgemv(handle, T, 30, 7, &two, a, 7, b, 1, &one, c, 1));
  TRY(cublasSgemv(handle, N, 30, 7, &two, a, 30, b, 0, &one, c, 1));
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  RUN(float, float, cublasSdot(handle, 1000, a, 1, b, 1, c));
  RUN(float, float, cublasSaxpy(handle, 1000, b, a, 1, c, 1));
  RUN(float, float, cublasSgemm(handle, N, N, 9, 8, 7, a, a, 9, b, 7, b, c, 9));
}

// The first element of 1.0002 * 1 + 0 + ..., in millionths over 1. TF32 cannot hold that.
template <typename Gemm>
long excess(Gemm gemm) {
  float value = 1.0002f;
  const float one = 1;
  for (const Buffer buffer : {a, b}) cudaMemset(buffer, 0, 256 * 256 * 4);
  cudaMemcpy(a, &value, 4, cudaMemcpyDefault);
  cudaMemcpy(b, &one, 4, cudaMemcpyDefault);
  gemm();
  cudaMemcpy(&value, c, 4, cudaMemcpyDefault);
  return std::lround((value - 1) * 1e6);
}

void matrices() {
  const float two = 2, one = 1, zero = 0;
  const double three = 3;
  const __half half_one = 1.0f;
  RUN(float, float, cublasSgemm(handle, N, N, 261, 259, 258, &two, a, 262, b, 258, &one, c, 263));
  RUN(float, float, cublasSgemm(handle, T, N, 33, 17, 65, &one, a, 66, b, 65, &zero, c, 33));
  RUN(float, float, cublasSgemm(handle, N, T, 33, 17, 65, &one, a, 33, b, 19, &two, c, 40));
  RUN(float, float, cublasSgemm(handle, CUBLAS_OP_C, T, 3, 1, 5, &one, a, 5, b, 1, &two, c, 3));
  RUN(float, float, cublasSgemm(handle, N, N, 33, 17, 0, &one, a, 33, b, 1, &two, c, 33));
  RUN(float, float, cublasSgemm(handle, N, N, 33, 17, 9, &zero, a, 33, b, 9, &two, c, 33));
  RUN(float, float, cublasSgemm(handle, N, N, 0, 17, 9, &one, a, 1, b, 9, &two, c, 1));
  RUN(double, double, cublasDgemm(handle, T, T, 33, 17, 65, &three, a, 65, b, 17, &three, c, 33));
  RUN(__half, __half,
      cublasHgemm(handle, N, N, 32, 16, 24, &half_one, a, 32, b, 24, &half_one, c, 32));
  RUN(float, float,
      cublasSgemmStridedBatched(handle, N, T, 9, 8, 7, &two, a, 9, 70, b, 8, 0, &one, c, 10, 99,
                                5));
  RUN(double, double,
      cublasDgemmStridedBatched(handle, N, N, 4, 8, 7, &three, a, 12, 4, b, 7, 56, &three, c, 12, 4,
                                3));
  TRY(cublasSgemm(handle, N, N, 33, 17, 9, &one, a, 32, b, 9, &two, c, 33));
  TRY(cublasSgemm(handle, N, T, 33, 17, 9, &one, a, 33, b, 9, &two, c, 33));
  TRY(cublasSgemm(handle, N, N, 33, 17, 9, &one, a, 33, b, 9, &two, c, 17));
  TRY(cublasSgemm(handle, N, N, 33, -1, 9, &one, a, 33, b, 9, &two, c, 33));
  TRY(cublasSgemm(handle, cublasOperation_t(7), N, 9, 9, 9, &one, a, 9, b, 9, &two, c, 9));
  TRY(cublasSgemm(nullptr, N, N, 9, 9, 9, &one, a, 9, b, 9, &two, c, 9));
  TRY(cudaGetLastError());

  constexpr cudaDataType f16 = CUDA_R_16F, bf16 = CUDA_R_16BF, f32 = CUDA_R_32F, f64 = CUDA_R_64F;
  const auto ex = [](cudaDataType in_a, cudaDataType in_b, cudaDataType out, auto compute,
                     const void* scale) {
    return cublasGemmEx(handle, T, N, 32, 16, 8, scale, a, in_a, 8, b, in_b, 8, scale, c, out, 32,
                        compute, CUBLAS_GEMM_DEFAULT);
  };
  RUN(__half, float, ex(f16, f16, f32, CUBLAS_COMPUTE_32F, &two));
  RUN(__half, __half, ex(f16, f16, f16, CUBLAS_COMPUTE_32F, &two));
  RUN(__half, __half, ex(f16, f16, f16, f16, &half_one));
  RUN(__nv_bfloat16, float, ex(bf16, bf16, f32, f32, &two));
  RUN(__nv_bfloat16, __nv_bfloat16, ex(bf16, bf16, bf16, CUBLAS_COMPUTE_32F, &one));
  RUN(double, double, ex(f64, f64, f64, CUBLAS_COMPUTE_64F, &three));
  RUN(__half, float, ex(f16, f16, f32, CUBLAS_COMPUTE_32F_FAST_16F, &two));
  RUN(__half, float,
      cublasSgemmEx(handle, N, N, 8, 8, 8, &two, a, f16, 8, b, f16, 8, &one, c, f32, 8));
  RUN(__half, float,
      cublasGemmStridedBatchedEx(handle, N, N, 8, 8, 8, &two, a, f16, 8, 64, b, f16, 8, 128, &one,
                                 c, f32, 8, 64, 3, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  TRY(ex(f16, f32, f32, CUBLAS_COMPUTE_32F, &two));
  TRY(ex(f32, f32, f16, CUBLAS_COMPUTE_32F, &two));
  TRY(ex(f16, f16, f32, CUBLAS_COMPUTE_16F, &two));
  TRY(ex(f32, f32, f32, CUBLAS_COMPUTE_64F, &three));

  const auto square = [&](cublasComputeType_t compute,
                          cublasGemmAlgo_t algo = CUBLAS_GEMM_DEFAULT) {
    return excess([&] {
      cublasGemmEx(handle, N, N, 256, 256, 256, &one, a, f32, 256, b, f32, 256, &zero, c, f32, 256,
                   compute, algo);
    });
  };
  TRY(square(CUBLAS_COMPUTE_32F));
  TRY(square(CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
  TRY(square(CUBLAS_COMPUTE_32F_FAST_TF32));
  TRY(square(CUBLAS_COMPUTE_32F_FAST_16F));
  TRY(square(CUBLAS_COMPUTE_32F_FAST_16BF));
  TRY((cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH), square(CUBLAS_COMPUTE_32F)));
  TRY(square(CUBLAS_COMPUTE_32F_PEDANTIC));
  TRY((cublasSetMathMode(handle, CUBLAS_TENSOR_OP_MATH), square(CUBLAS_COMPUTE_32F)));
}

void transforms() {
  cufftHandle plan;
  int sizes[] = {6, 10}, rooms[] = {8, 12};
  std::size_t work = 0;
  RUN(float, float,
      (cufftPlan1d(&plan, 64, CUFFT_C2C, 3), cufftExecC2C(plan, a, c, CUFFT_FORWARD)));
  RUN(float, float, cufftExecC2C(plan, c, c, CUFFT_INVERSE));
  RUN(float, float, (cufftPlan1d(&plan, 1, CUFFT_C2C, 2), cufftExecC2C(plan, a, c, CUFFT_FORWARD)));
  RUN(float, float, (cufftPlan1d(&plan, 37, CUFFT_R2C, 2), cufftExecR2C(plan, a, c)));
  RUN(float, float, cufftExecR2C(plan, c, c));
  RUN(float, float, (cufftPlan2d(&plan, 5, 12, CUFFT_R2C), cufftExecR2C(plan, a, c)));
  RUN(float, float, cufftExecR2C(plan, c, c));
  RUN(double, double,
      (cufftPlan2d(&plan, 19, 131, CUFFT_Z2Z), cufftExecZ2Z(plan, a, c, CUFFT_INVERSE)));
  RUN(double, double, (cufftPlan3d(&plan, 3, 4, 7, CUFFT_D2Z), cufftExecD2Z(plan, a, c)));
  cufftHandle back;
  RUN(double, double,
      (cufftPlan3d(&back, 3, 4, 7, CUFFT_Z2D), cufftExecD2Z(plan, a, b), cufftExecZ2D(back, b, c)));
  for (const int width : {9, 10}) {
    cufftPlan2d(&plan, 6, width, CUFFT_R2C);
    cufftPlan2d(&back, 6, width, CUFFT_C2R);
    RUN(float, float, (cufftExecR2C(plan, a, b), cufftExecC2R(back, b, c)));
  }
  RUN(float, float,
      (cufftPlanMany(&plan, 2, sizes, nullptr, 9, 9, nullptr, 9, 9, CUFFT_R2C, 3),
       cufftExecR2C(plan, a, c)));
  RUN(float, float,
      (cufftPlanMany(&plan, 2, sizes, rooms, 2, 200, sizes, 1, 64, CUFFT_C2C, 3),
       cufftExecC2C(plan, a, c, CUFFT_FORWARD)));
  RUN(float, float,
      (cufftPlanMany(&plan, 1, sizes, sizes, 5, 1, sizes, 1, 4, CUFFT_R2C, 5),
       cufftExecR2C(plan, a, c)));
  TRY(cufftCreate(&plan));
  TRY(cufftExecC2C(plan, a, c, CUFFT_FORWARD));
  TRY(cufftMakePlan2d(plan, 4, 8, CUFFT_C2C, &work));
  RUN(float, float, (cufftSetStream(plan, stream), cufftExecC2C(plan, a, c, CUFFT_FORWARD)));
  TRY(cufftMakePlan2d(plan, 4, 8, CUFFT_C2C, &work));
  TRY(cufftExecC2C(plan, a, c, 0));
  TRY(cufftExecR2C(plan, a, c));
  TRY(cufftExecZ2Z(plan, a, c, CUFFT_FORWARD));
  TRY(cufftDestroy(plan));
  TRY(cufftDestroy(plan));
  TRY(cufftExecC2C(plan, a, c, CUFFT_FORWARD));
  TRY(cufftSetStream(plan, stream));
  TRY(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  TRY(cufftPlan1d(&plan, 8, CUFFT_C2C, 0));
  TRY(cufftPlan1d(&plan, 8, cufftType(3), 1));
  TRY(cufftPlanMany(&plan, 0, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
}

void in_graphs() {
  const float two = 2, zero = 0;
  float result = 0;
  cufftHandle plan, other_plan;
  cublasHandle_t other;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cufftPlan1d(&plan, 4, CUFFT_C2C, 8);
  cufftSetStream(plan, stream);
  cublasSetStream(handle, stream);
  const auto begin = [] {
    cudaGetLastError(), cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  };
  begin();
  TRY(cublasSgemm(handle, N, N, 8, 8, 8, &two, a, 8, b, 8, &zero, c, 8));
  TRY(cufftExecC2C(plan, c, c, CUFFT_FORWARD));
  TRY(cudaStreamEndCapture(stream, &graph));
  cudaGraphInstantiate(&executable, graph, 0);
  RUN(float, float, cudaGraphLaunch(executable, stream));
  TRY((begin(), cublasSdot(handle, 8, a, 1, b, 1, &result) != 0));
  TRY(cudaStreamEndCapture(stream, &graph));
  TRY((begin(), cufftPlan1d(&other_plan, 64, CUFFT_C2C, 1) != 0));
  TRY(cudaStreamEndCapture(stream, &graph));
  TRY((begin(), cublasCreate(&other) != 0));
  TRY(cudaStreamEndCapture(stream, &graph));
}

}  // namespace

// With a number, it runs only that group.
int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (Buffer* buffer : {&a, &b, &c}) cudaMalloc(&buffer->bytes, kCount * sizeof(double));
  cudaStreamCreate(&stream);
  int number = 0;
  for (const auto group : {handles, vectors, matrices, transforms, in_graphs}) {
    if (argc > 1 && std::atoi(argv[1]) != number++) continue;
    cublasCreate(&handle);
    group();
    cublasDestroy(handle);
    std::puts("");
  }
}
