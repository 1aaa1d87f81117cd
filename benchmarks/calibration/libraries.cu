// Calls of cuBLAS and cuFFT. The modelled times of their stand-ins are fitted to these.
#include <cublas_v2.h>
#include <cufft.h>

#include "bench.cuh"

std::string shape(std::initializer_list<int> sides) {
  std::string text;
  for (const int side : sides) text += (text.empty() ? "" : "x") + std::to_string(side);
  return text;
}

std::vector<Group> make_groups(const Data& d) {
  static cublasHandle_t handle;
  static const float one = 1, zero = 0;
  static const double wide_one = 1, wide_zero = 0;
  static float result;
  cublasCreate(&handle);

  const auto gemm = [=](int m, int n, int k, cudaDataType type = CUDA_R_32F,
                        cublasComputeType_t compute = CUBLAS_COMPUTE_32F, int batch = 1) {
    const bool wide = type == CUDA_R_64F;
    const void* const alpha = wide ? static_cast<const void*>(&wide_one) : &one;
    const void* const beta = wide ? static_cast<const void*>(&wide_zero) : &zero;
    return Case{shape({m, n, k, batch}), [=] {
                  cublasGemmStridedBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, alpha, d.a,
                                             type, m, m * k, d.b, type, k, k * n, beta, d.out, type,
                                             m, m * n, batch, compute, CUBLAS_GEMM_DEFAULT);
                }};
  };
  const auto squares = [=](const char* name, cudaDataType type, cublasComputeType_t compute) {
    Group group{name, {}};
    for (const int side : {64, 256, 512, 1024, 2048})
      group.cases.push_back(gemm(side, side, side, type, compute));
    return group;
  };
  const auto fft = [=](std::vector<int> sizes, int batch, cufftType type = CUFFT_C2C) {
    cufftHandle plan;
    cufftPlanMany(&plan, sizes.size(), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
    const auto in = reinterpret_cast<cufftComplex*>(d.a),
               out = reinterpret_cast<cufftComplex*>(d.out);
    const std::string name = shape({sizes[0], sizes.size() > 1 ? sizes[1] : 1, batch});
    if (type == CUFFT_R2C) return Case{name + " real", [=] { cufftExecR2C(plan, d.a, out); }};
    return Case{name, [=] { cufftExecC2C(plan, in, out, CUFFT_FORWARD); }};
  };
  const auto plan_and_destroy = [](int height, int width) {
    return Case{"plan " + shape({height, width}), [=] {
                  cufftHandle plan;
                  cufftPlan2d(&plan, height, width, CUFFT_R2C);
                  cufftDestroy(plan);
                }};
  };
  const auto gemv = [=](cublasOperation_t operation, int side) {
    return [=] {
      cublasSgemv(handle, operation, side, side, &one, d.a, side, d.b, 1, &zero, d.out, 1);
    };
  };

  return {
      squares("float", CUDA_R_32F, CUBLAS_COMPUTE_32F),
      squares("double", CUDA_R_64F, CUBLAS_COMPUTE_64F),
      squares("tf32", CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32),
      squares("half", CUDA_R_16F, CUBLAS_COMPUTE_32F),
      {"shapes",
       {gemm(1000, 1000, 1000), gemm(4096, 16, 4096), gemm(64, 64, 65536), gemm(4096, 4096, 16),
        gemm(64, 64, 64, CUDA_R_32F, CUBLAS_COMPUTE_32F, 1024)}},
      {"vectors",
       {{"axpy", [=] { cublasSaxpy(handle, kN, &one, d.a, 1, d.out, 1); }},
        {"short axpy", [=] { cublasSaxpy(handle, 1000, &one, d.a, 1, d.out, 1); }},
        {"scal", [=] { cublasSscal(handle, kN, &one, d.out, 1); }},
        {"gemv", gemv(CUBLAS_OP_N, kSide)},
        {"transposed gemv", gemv(CUBLAS_OP_T, kSide)},
        {"small gemv", gemv(CUBLAS_OP_N, 512)}}},
      {"transforms",
       {fft({1024}, 1), fft({1024}, 4096), fft({1 << 22}, 1), fft({1000}, 4096), fft({1009}, 1024),
        fft({256, 256}, 1), fft({2048, 2048}, 1), fft({200, 320}, 1, CUFFT_R2C),
        fft({2048, 2048}, 1, CUFFT_R2C)}},
      {"host",
       {{"dot", [=] { cublasSdot(handle, kN, d.a, 1, d.b, 1, &result); }},
        {"short dot", [=] { cublasSdot(handle, 1000, d.a, 1, d.b, 1, &result); }},
        {"handle",
         [] {
           cublasHandle_t other;
           cublasCreate(&other);
           cublasDestroy(other);
         }},
        plan_and_destroy(200, 320),
        plan_and_destroy(2048, 2048)},
       /*on_host_clock=*/true},
  };
}
