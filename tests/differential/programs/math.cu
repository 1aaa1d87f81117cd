// The math library, and the intrinsics for halves and packed integers.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "operands.h"

constexpr int kSamples = 1536;

#ifdef __CUDACC_DEBUG__
// With -G, nvcc 13.5 cannot compile its own __dp4a.
#define __dp4a dp4a_in_ptx
__device__ unsigned dp4a_in_ptx(unsigned a, unsigned b, unsigned sum) {
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}
#endif

template <typename T>
__device__ T as(Bits bits) {
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// One kernel per list, and not per function, keeps the compilation short.
#define CASE(expression) \
  if (which-- == 0) return (expression);
#define NAME(expression) #expression,

template <typename Source, typename Result, Result (*kEvaluate)(int, Source, Source)>
__global__ void evaluate(int which, const Bits* a, const Bits* b, Result* results) {
  const unsigned i = thread_index();
  results[i] = kEvaluate(which, as<Source>(a[i]), as<Source>(b[i]));
}

template <typename Source, typename Result, Result (*kEvaluate)(int, Source, Source)>
void run_list(const std::string& type, std::initializer_list<const char*> names) {
  const DeviceArray<Bits> a(operand_values(type, 0, kSamples));
  const DeviceArray<Bits> b(operand_values(type, 1, kSamples));
  const DeviceArray<Result> results(kSamples);
  int which = 0;
  for (const char* name : names) {
    evaluate<Source, Result, kEvaluate>
        <<<kSamples / 128, 128>>>(which++, a.data(), b.data(), results.data());
    print(type + " " + name, results.read());
  }
}

// clang-format off
#define LIBRARY(X)                                                                              \
  X(sqrt(a)) X(rsqrt(a)) X(cbrt(a)) X(hypot(a, b)) X(exp(a)) X(exp2(a)) X(exp10(a)) X(expm1(a)) \
  X(log(a)) X(log2(a)) X(log10(a)) X(log1p(a)) X(pow(a, b)) X(sin(a)) X(cos(a)) X(tan(a))       \
  X(sinpi(a)) X(cospi(a)) X(asin(a)) X(acos(a)) X(atan(a)) X(atan2(a, b)) X(sinh(a)) X(cosh(a)) \
  X(tanh(a)) X(asinh(a)) X(erf(a)) X(erfc(a)) X(erfinv(a)) X(normcdf(a)) X(tgamma(a))           \
  X(fmod(a, b)) X(remainder(a, b)) X(floor(a)) X(ceil(a)) X(trunc(a)) X(round(a)) X(rint(a))    \
  X(fdim(a, b)) X(nextafter(a, b)) X(logb(a)) X(ldexp(a, ilogb(b) % 200)) X(llround(a) % 1000)  \
  X(isfinite(a) + 2 * isinf(b) + 4 * signbit(b))

#define FAST(X)                                                                                 \
  X(__expf(a)) X(__logf(fabsf(a))) X(__sinf(a)) X(__cosf(a)) X(__fdividef(a, b))                \
  X(__powf(fabsf(a), b)) X(__saturatef(a)) X(__frsqrt_rn(a)) X(__fmul_ru(a, b))

#define HALF(X)                                                                                 \
  X(a + b) X(a * b - a) X(__hfma2(a, b, a)) X(__hmax2(a, b)) X(__hlt2(a, b)) X(h2floor(a))      \
  X(__lowhigh2highlow(a)) X(__floats2half2_rn(__low2float(a) * 3, __high2float(b) / 3))         \
  X(__half2half2(__int2half_rn(__half2int_rz(a.x) / 2))) X(__hisnan2(a))

#define BRAIN(X)                                                                                \
  X(a + b) X(a * b) X(__floats2bfloat162_rn(__low2float(a) * 3, __high2float(b) / 3))

#define PACKED(X)                                                                               \
  X(__vadd2(a, b)) X(__vaddss2(a, b)) X(__vaddus4(a, b)) X(__vsub4(a, b)) X(__vsubss4(a, b))    \
  X(__vsubus2(a, b)) X(__vabs2(a)) X(__vabsss4(a)) X(__vneg4(a)) X(__vnegss2(a))                \
  X(__vabsdiffs2(a, b)) X(__vabsdiffu4(a, b)) X(__vavgs4(a, b)) X(__vavgu2(a, b))               \
  X(__vhaddu4(a, b)) X(__vcmpeq4(a, b)) X(__vcmpgts2(a, b)) X(__vsetleu4(a, b))                 \
  X(__vmaxs4(a, b)) X(__vminu2(a, b)) X(__vsads2(a, b)) X(__vsadu4(a, b))                       \
  X(__vimax3_s16x2(a, b, 5)) X(__viaddmin_s32_relu(a, b, 99)) X(__byte_perm(a, b, a ^ b))       \
  X(__funnelshift_l(a, b, b)) X(__funnelshift_rc(a, b, a)) X(__ffs(a)) X(__ffsll(1ULL * a * b)) \
  X(__hadd(int(a), int(b))) X(__urhadd(a, b)) X(__mul24(a, b)) X(__usad(a, b, 7))               \
  X(__dp4a(a, b, 1U)) X(__mul64hi(0x123456789LL * int(a >> 8), 1LL * int(b) * 77777777))        \
  X(unsigned(((unsigned __int128)a << 70 | b) / (b | 1ULL << 40) >> 9))

template <typename T>
__device__ T library(int which, T a, T b) { LIBRARY(CASE) return 0; }
__device__ float fast(int which, float a, float b) { FAST(CASE) return 0; }
__device__ __half2 halves(int which, __half2 a, __half2 b) { HALF(CASE) return a; }
__device__ nv_bfloat162 brains(int which, nv_bfloat162 a, nv_bfloat162 b) { BRAIN(CASE) return a; }
__device__ unsigned packed(int which, unsigned a, unsigned b) { PACKED(CASE) return 0; }
// clang-format on

int main() {
  run_list<float, float, library<float>>("f32", {LIBRARY(NAME)});
  run_list<double, double, library<double>>("f64", {LIBRARY(NAME)});
  run_list<float, float, fast>("angle", {FAST(NAME)});
  run_list<__half2, __half2, halves>("f16x2", {HALF(NAME)});
  run_list<nv_bfloat162, nv_bfloat162, brains>("bf16x2", {BRAIN(NAME)});
  run_list<unsigned, unsigned, packed>("b32", {PACKED(NAME)});
}
