// The calls of cuBLAS that compute: axpy, copy, scal, dot, nrm2, gemv and gemm.
#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "sim/runtime/api/cublas.h"
#include "sim/runtime/libraries/blas.h"

namespace warpbook::sim::runtime {
namespace {

using libraries::Arithmetic;
using libraries::kNumberType;
using libraries::NumberType;

// A float with 10 bits of mantissa.
struct Tf32 {
  explicit Tf32(float exact)
      : value(exact != exact ? exact
                             : std::bit_cast<float>((std::bit_cast<std::uint32_t>(exact) + 0x1000) &
                                                    ~0x1fffU)) {}
  explicit operator float() const { return value; }
  float value;
};

// A call's view of one handle.
struct Blas {
  ApiCall& call;
  BlasHandle& handle;

  // For a scalar or a result, unless the handle says that those are on the device.
  void require_on_host(const char* name, const void* pointer, NumberType type,
                       HostAccess access) const {
    require_value(call, pointer != nullptr, name);
    const std::uint64_t address = address_of(pointer);
    const Buffer* const buffer = instance().memory().buffer_at(address);
    if (buffer != nullptr && (buffer->freed || !buffer->host_can_access())) {
      reject(call, CUBLAS_STATUS_EXECUTION_FAILED, FindingType::kInvalidPointerLibrary,
             {{fact::kArgument, name}, {fact::kReason, "device-scalar"}});
    }
    instance().races().check_host({address, address + type.bytes}, access, call.now());
  }

  Scalar scalar(const char* name, const void* pointer, NumberType type) const {
    if (handle.scalars_on_device) return Operand{name, address_of(pointer), {type}};
    require_on_host(name, pointer, type, HostAccess::kRead);
    return type.load(static_cast<const std::byte*>(pointer));
  }

  void submit(const Product& product, std::byte* on_host = nullptr) const {
    if (handle.device != call.device()) {
      reject(call, CUBLAS_STATUS_EXECUTION_FAILED, FindingType::kInvalidApiWrongDevice,
             {{fact::kHandle, "cuBLAS handle"},
              {fact::kDevice, handle.device},
              {fact::kCurrentDevice, call.device()}});
    }
    submit_product(call, instance().libraries(), handle.stream, product, on_host);
  }

  // A result on the host makes the call wait for it.
  void submit_reduction(const Product& product, void* result) const {
    if (handle.scalars_on_device) return submit(product);
    Streams& streams = instance().streams();
    streams.captures().require_not_capturing(call, streams.at(call, handle.stream));
    const NumberType& type = product.c.layout.type;
    std::byte value[sizeof(double)] = {};
    submit(product, value);
    streams.synchronize(call, handle.stream);
    require_on_host("result", result, type, HostAccess::kWrite);
    std::memcpy(result, value, type.bytes);
  }
};

template <typename Body>
cublasStatus_t routine(const char* name, cublasHandle_t handle, const Body& body) {
  return with_handle(name, handle, [&](ApiCall& call, BlasHandle& found) {
    body(Blas{call, found});
  });
}

// A negative increment goes through the same elements, from the last to the first.
Operand column(const char* name, const void* pointer, NumberType type, int count, int increment) {
  const std::int64_t length = std::max(count, 0);
  Operand vector{name, address_of(pointer), {type, {{{length, increment}}}}};
  if (increment < 0) vector.layout.first = (1 - length) * increment;
  return vector;
}

Operand transposed(Operand operand) {
  std::swap(operand.layout.axes[0], operand.layout.axes[1]);
  return operand;
}

// One matrix of a call, as the program describes it.
struct Matrix {
  const void* pointer = nullptr;
  int leading_dimension = 0;
  long long batch_stride = 0;
  cublasOperation_t operation = CUBLAS_OP_N;

  // `rows` and `columns` are those after the operation.
  Operand operand(ApiCall& call, const char* name, const char* step_name, NumberType type, int rows,
                  int columns, int batch = 1) const {
    require_value(call, static_cast<unsigned>(operation) <= CUBLAS_OP_C, "operation");
    if (operation != CUBLAS_OP_N) std::swap(rows, columns);
    if (leading_dimension < std::max(rows, 1)) {
      reject(call, CUBLAS_STATUS_INVALID_VALUE, FindingType::kInvalidApiLeadingDimension,
             {{fact::kArgument, step_name},
              {fact::kValue, leading_dimension},
              {fact::kLimit, std::max(rows, 1)}});
    }
    const Operand stored{
        name,
        address_of(pointer),
        {type, {{{rows, 1}, {columns, leading_dimension}, {}, {batch, batch_stride}}}}};
    return operation == CUBLAS_OP_N ? stored : transposed(stored);
  }
};

struct GemmTypes {
  cudaDataType a, b, c;
  cublasComputeType_t compute;
};

struct Precision {
  NumberType inputs, output, scalars;
  Arithmetic arithmetic;
};

NumberType stored_type(cudaDataType type) {
  switch (type) {
    case CUDA_R_16F:
      return kNumberType<__half>;
    case CUDA_R_16BF:
      return kNumberType<__nv_bfloat16>;
    case CUDA_R_32F:
      return kNumberType<float>;
    case CUDA_R_64F:
      return kNumberType<double>;
    default:
      throw Unsupported("cuBLAS on matrices of integers, complex numbers or 8-bit floats");
  }
}

// Tensor cores round floats on the way in. cuBLAS is free not to use them; here it always does.
Precision float_precision(cublasComputeType_t compute, int math_mode) {
  const auto through = [](NumberType inputs, Arithmetic arithmetic) {
    return Precision{inputs, kNumberType<float>, kNumberType<float>, arithmetic};
  };
  const int mode = math_mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  const bool mode_allows = mode == CUBLAS_TF32_TENSOR_OP_MATH || mode == CUBLAS_TENSOR_OP_MATH;
  if (compute == CUBLAS_COMPUTE_32F_FAST_16F)
    return through(kNumberType<float, __half>, Arithmetic::kTf32);
  if (compute == CUBLAS_COMPUTE_32F_FAST_16BF)
    return through(kNumberType<float, __nv_bfloat16>, Arithmetic::kTf32);
  if (compute == CUBLAS_COMPUTE_32F_FAST_TF32 || (compute == CUBLAS_COMPUTE_32F && mode_allows)) {
    return through(kNumberType<float, Tf32>, Arithmetic::kTf32);
  }
  return through(kNumberType<float>, Arithmetic::kFloat);
}

Precision precision_of(const Blas& blas, GemmTypes types) {
  const auto [a, b, c, compute] = types;
  const NumberType inputs = stored_type(a), output = stored_type(c);
  const bool in_half = compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC;
  const bool in_double = compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC;
  const bool fits =
      in_half     ? a == CUDA_R_16F && c == a
      : in_double ? a == CUDA_R_64F && c == a
                  : a != CUDA_R_64F && (c == a || c == CUDA_R_32F) && compute != CUBLAS_COMPUTE_32I;
  if (a != b || !fits)
    reject(blas.call, CUBLAS_STATUS_NOT_SUPPORTED, FindingType::kInvalidApiMixedTypes);
  if (a == CUDA_R_32F) return float_precision(compute, blas.handle.math_mode);
  if (in_double) return {inputs, output, output, Arithmetic::kDouble};
  return {inputs, output, in_half ? output : kNumberType<float>, Arithmetic::kHalf};
}

cublasStatus_t gemm(const char* name, cublasHandle_t handle, GemmTypes types, int m, int n, int k,
                    const void* alpha, Matrix a, Matrix b, const void* beta, Matrix c,
                    int batch = 1) {
  return routine(name, handle, [&](Blas blas) {
    require_value(blas.call, m >= 0 && n >= 0 && k >= 0 && batch >= 0, "size");
    const Precision precision = precision_of(blas, types);
    blas.submit({blas.scalar("alpha", alpha, precision.scalars),
                 a.operand(blas.call, "A", "lda", precision.inputs, m, k, batch),
                 b.operand(blas.call, "B", "ldb", precision.inputs, k, n, batch),
                 blas.scalar("beta", beta, precision.scalars),
                 c.operand(blas.call, "C", "ldc", precision.output, m, n, batch),
                 precision.arithmetic});
  });
}

cublasStatus_t gemv(const char* name, cublasHandle_t handle, NumberType type, int m, int n,
                    const void* alpha, Matrix a, const void* x, int incx, const void* beta, void* y,
                    int incy) {
  return routine(name, handle, [&](Blas blas) {
    require_value(blas.call, m >= 0 && n >= 0, "size");
    require_value(blas.call, incy != 0, "incy");
    if (a.operation != CUBLAS_OP_N) std::swap(m, n);
    const Operand matrix = a.operand(blas.call, "A", "lda", type, m, n);
    if (n == 0) return;  // Unlike gemm, it then does not even scale the result.
    blas.submit({blas.scalar("alpha", alpha, type), matrix, column("x", x, type, n, incx),
                 blas.scalar("beta", beta, type), column("y", y, type, m, incy)});
  });
}

constexpr GemmTypes kAllHalves = {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F};
constexpr GemmTypes kAllFloats = {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F};
constexpr GemmTypes kAllDoubles = {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WARPBOOK_VECTOR_ROUTINES(prefix, T)                                                       \
  cublasStatus_t prefix##axpy_v2(cublasHandle_t handle, int n, const T* alpha, const T* x,        \
                                 int incx, T* y, int incy) {                                      \
    return routine(#prefix "axpy", handle, [&](Blas blas) {                                       \
      blas.submit({blas.scalar("alpha", alpha, kNumberType<T>),                                   \
                   column("x", x, kNumberType<T>, n, incx),                                       \
                   {},                                                                            \
                   1.0,                                                                           \
                   column("y", y, kNumberType<T>, n, incy)});                                     \
    });                                                                                           \
  }                                                                                               \
  cublasStatus_t prefix##copy_v2(cublasHandle_t handle, int n, const T* x, int incx, T* y,        \
                                 int incy) {                                                      \
    return routine(#prefix "copy", handle, [&](Blas blas) {                                       \
      blas.submit({1.0,                                                                           \
                   column("x", x, kNumberType<T>, n, incx),                                       \
                   {},                                                                            \
                   0.0,                                                                           \
                   column("y", y, kNumberType<T>, n, incy)});                                     \
    });                                                                                           \
  }                                                                                               \
  cublasStatus_t prefix##scal_v2(cublasHandle_t handle, int n, const T* alpha, T* x, int incx) {  \
    return routine(#prefix "scal", handle, [&](Blas blas) {                                       \
      const Operand vector = column("x", x, kNumberType<T>, incx > 0 ? n : 0, incx);              \
      blas.submit({blas.scalar("alpha", alpha, kNumberType<T>), vector, {}, 0.0, vector});        \
    });                                                                                           \
  }                                                                                               \
  cublasStatus_t prefix##dot_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y,   \
                                int incy, T* result) {                                            \
    return routine(#prefix "dot", handle, [&](Blas blas) {                                        \
      blas.submit_reduction({1.0, transposed(column("x", x, kNumberType<T>, n, incx)),            \
                             column("y", y, kNumberType<T>, n, incy), 0.0,                        \
                             column("result", result, kNumberType<T>, 1, 1)},                     \
                            result);                                                              \
    });                                                                                           \
  }                                                                                               \
  cublasStatus_t prefix##nrm2_v2(cublasHandle_t handle, int n, const T* x, int incx, T* result) { \
    return routine(#prefix "nrm2", handle, [&](Blas blas) {                                       \
      const Operand vector = column("x", x, kNumberType<T>, incx > 0 ? n : 0, incx);              \
      Product squares{1.0, transposed(vector), vector, 0.0,                                       \
                      column("result", result, kNumberType<T>, 1, 1)};                            \
      squares.takes_root = true;                                                                  \
      blas.submit_reduction(squares, result);                                                     \
    });                                                                                           \
  }                                                                                               \
  cublasStatus_t prefix##gemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m, int n,    \
                                 const T* alpha, const T* A, int lda, const T* x, int incx,       \
                                 const T* beta, T* y, int incy) {                                 \
    return gemv(#prefix "gemv", handle, kNumberType<T>, m, n, alpha, {A, lda, 0, trans}, x, incx, \
                beta, y, incy);                                                                   \
  }

#define WARPBOOK_GEMMS(name, T, types)                                                           \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                      int m, int n, int k, const T* alpha, const T* A, int lda, const T* B,      \
                      int ldb, const T* beta, T* C, int ldc) {                                   \
    return gemm(#name, handle, types, m, n, k, alpha, {A, lda, 0, transa}, {B, ldb, 0, transb},  \
                beta, {C, ldc});                                                                 \
  }                                                                                              \
  cublasStatus_t name##StridedBatched(                                                           \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,   \
      int k, const T* alpha, const T* A, int lda, long long strideA, const T* B, int ldb,        \
      long long strideB, const T* beta, T* C, int ldc, long long strideC, int batchCount) {      \
    return gemm(__func__, handle, types, m, n, k, alpha, {A, lda, strideA, transa},              \
                {B, ldb, strideB, transb}, beta, {C, ldc, strideC}, batchCount);                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

WARPBOOK_VECTOR_ROUTINES(cublasS, float)
WARPBOOK_VECTOR_ROUTINES(cublasD, double)
WARPBOOK_GEMMS(cublasHgemm, __half, kAllHalves)
WARPBOOK_GEMMS(cublasSgemm, float, kAllFloats)
WARPBOOK_GEMMS(cublasDgemm, double, kAllDoubles)

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, int m, int n, int k, const float* alpha,
                             const void* A, cudaDataType Atype, int lda, const void* B,
                             cudaDataType Btype, int ldb, const float* beta, void* C,
                             cudaDataType Ctype, int ldc) {
  return gemm(__func__, handle, {Atype, Btype, Ctype, CUBLAS_COMPUTE_32F}, m, n, k, alpha,
              {A, lda, 0, transa}, {B, ldb, 0, transb}, beta, {C, ldc});
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void* alpha,
                            const void* A, cudaDataType Atype, int lda, const void* B,
                            cudaDataType Btype, int ldb, const void* beta, void* C,
                            cudaDataType Ctype, int ldc, cublasComputeType_t computeType,
                            cublasGemmAlgo_t /*algo*/) {
  return gemm(__func__, handle, {Atype, Btype, Ctype, computeType}, m, n, k, alpha,
              {A, lda, 0, transa}, {B, ldb, 0, transb}, beta, {C, ldc});
}

cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* A, cudaDataType Atype, int lda, long long strideA, const void* B,
    cudaDataType Btype, int ldb, long long strideB, const void* beta, void* C, cudaDataType Ctype,
    int ldc, long long strideC, int batchCount, cublasComputeType_t computeType,
    cublasGemmAlgo_t /*algo*/) {
  return gemm(__func__, handle, {Atype, Btype, Ctype, computeType}, m, n, k, alpha,
              {A, lda, strideA, transa}, {B, ldb, strideB, transb}, beta, {C, ldc, strideC},
              batchCount);
}

}  // extern "C"

#undef WARPBOOK_VECTOR_ROUTINES
#undef WARPBOOK_GEMMS

}  // namespace warpbook::sim::runtime
