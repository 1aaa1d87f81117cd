// Calls of cuBLAS and cuFFT. The headers are the simulator's own, even if the toolkit has NVIDIA's.
#include "../../../harness/sim/libraries/include/cublas_v2.h"
#include "../../../harness/sim/libraries/include/cufftXt.h"
#include "cases.h"

constexpr cublasOperation_t N = CUBLAS_OP_N;
const float one = 1, zero = 0;

struct Blas {
  Blas() { cublasCreate(&handle); }
  ~Blas() { cublasDestroy(handle); }
  operator cublasHandle_t() const { return handle; }
  cublasHandle_t handle;
};

__global__ void set_ones(float* data) { data[global_index()] = 1; }

CASE(rows_for_columns, "out-of-bounds") {
  Array<float> a(2 * 8), b(8 * 3), c(2 * 3);
  cublasSgemm(Blas(), N, N, 2, 3, 8, &one, a, 8, b, 8, &zero, c, 2);  // <- rows_for_columns
  return true;
}

CASE(short_columns, "invalid-api") {
  Array<float> a(8 * 2), b(2 * 3), c(8 * 3);
  cublasSgemm(Blas(), N, N, 8, 3, 2, &one, a, 2, b, 2, &zero, c, 8);  // <- short_columns
  return true;
}

CASE(product_in_place, "invalid-api") {
  Array<float> a(16), b(16);
  cublasSgemm(Blas(), N, N, 4, 4, 4, &one, a, 4, b, 4, &zero, b, 4);  // <- product_in_place
  return true;
}

CASE(interleaved_blocks, "none") {
  Array<float> all(4 * 2);
  set_ones<<<1, 8>>>(all);
  cublasSgemm(Blas(), N, N, 2, 2, 2, &one, all, 4, all, 4, &zero, all + 2, 4);
  return all.at(0) == 1 && all.at(7) == 2;
}

CASE(adds_to_garbage, "uninitialized") {
  Array<float> a(16);
  float* c;
  cudaMalloc(&c, 16 * sizeof(float));
  cublasSgemm(Blas(), N, N, 4, 4, 4, &one, a, 4, a, 4, &one, c, 4);  // <- adds_to_garbage
  return cudaFree(c) == cudaSuccess;
}

CASE(padding_stays_unwritten, "none") {
  Blas blas;
  Array<float> a(16), result(16);
  float* c;
  cudaMallocManaged(&c, 6 * 4 * sizeof(float));
  cublasSgemm(blas, N, N, 4, 4, 4, &one, a, 4, a, 4, &zero, c, 6);
  cublasSgemm(blas, N, N, 4, 4, 4, &one, c, 6, a, 4, &one, result, 4);
  return cudaFree(c) == cudaSuccess;
}

CASE(vector_on_the_host, "invalid-pointer") {
  float x[8] = {};
  cublasSscal(Blas(), 8, &one, x, 1);  // <- vector_on_the_host
  return true;
}

CASE(scalar_on_the_device, "invalid-pointer") {
  Array<float> x(8), alpha(1);
  cublasSscal(Blas(), 8, alpha, x, 1);  // <- scalar_on_the_device
  return true;
}

CASE(freed_vector, "use-after-free") {
  float* const x = Array<float>(8);
  cublasSscal(Blas(), 8, &one, x, 1);  // <- freed_vector
  return true;
}

CASE(stream_not_given, "stream-race") {
  Array<float> x(32);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  set_ones<<<1, 32, 0, stream>>>(x);    // <- stream_not_given
  cublasSscal(Blas(), 32, &one, x, 1);  // <- stream_not_given
  return true;
}

CASE(dot_waits_for_its_stream, "none") {
  Blas blas;
  float *x, sum = 0;
  cudaMallocManaged(&x, 32 * sizeof(float));
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cublasSetStream(blas, stream);
  set_ones<<<1, 32, 0, stream>>>(x);
  cublasSdot(blas, 32, x, 1, x, 1, &sum);
  const bool right = sum == 32 && x[31] == 1;
  return cudaFree(x) == cudaSuccess && right;
}

CASE(result_read_too_soon, "stream-race") {
  Blas blas;
  float* x;
  cudaMallocManaged(&x, sizeof(float));
  *x = 1;
  cublasSscal(blas, 1, &zero, x, 1);
  return *x == 0;  // <- result_read_too_soon
}

CASE(spectrum_one_short, "out-of-bounds") {
  Array<float> signal(64);
  Array<cufftComplex> spectrum(32);
  cufftHandle plan;
  cufftPlan1d(&plan, 64, CUFFT_R2C, 1);
  cufftExecR2C(plan, signal, spectrum);  // <- spectrum_one_short
  return true;
}

CASE(one_plan_both_ways, "invalid-api") {
  Array<float> signal(64);
  Array<cufftComplex> spectrum(33);
  cufftHandle plan;
  cufftPlan1d(&plan, 64, CUFFT_R2C, 1);
  cufftExecR2C(plan, signal, spectrum);
  cufftExecC2R(plan, spectrum, signal);  // <- one_plan_both_ways
  return true;
}

CASE(plan_from_data_types, "none") {
  Array<float> signal(32);
  Array<cufftComplex> spectrum(17);
  set_ones<<<1, 32>>>(signal);
  cufftHandle plan;
  long long size = 32;
  size_t work = 0;
  cufftCreate(&plan);
  cufftXtMakePlanMany(plan, 1, &size, nullptr, 1, 1, CUDA_R_32F, nullptr, 1, 1, CUDA_C_32F, 1,
                      &work, CUDA_C_32F);
  cufftExecR2C(plan, signal, spectrum);
  return spectrum.at(0).x == 32 && spectrum.at(16).x == 0;
}
