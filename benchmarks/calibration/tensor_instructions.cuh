// The PTX that the tensor-core benchmarks are made of.
#pragma once

#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_runtime.h>

using Bf16 = __nv_bfloat16;

constexpr int kDepth = 64;  // Of a tile. Its rows are then 128 bytes, the widest swizzle.
constexpr int kRowBytes = kDepth * sizeof(Bf16);

// Swizzled tiles must start at a multiple of 1,024 bytes.
extern __shared__ __align__(1024) char dynamic_shared[];

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

__device__ inline void load_matrices(unsigned (&to)[4], unsigned row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(row));
}

#define FOUR(kind, d, i) kind(d[i]), kind(d[i + 1]), kind(d[i + 2]), kind(d[i + 3])
#define SIXTEEN(d, i) \
  FOUR("+f", d, i), FOUR("+f", d, i + 4), FOUR("+f", d, i + 8), FOUR("+f", d, i + 12)
#define MMA(form, kind, d, a, b0, b1)                            \
  asm volatile("mma.sync.aligned." form                          \
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, " \
               "{%0, %1, %2, %3};"                               \
               : FOUR(kind, d, 0)                                \
               : FOUR("r", a, 0), "r"(b0), "r"(b1))

__device__ inline void mma(float (&d)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "+f", d, a, b0, b1);
}

__device__ inline void copy_16_bytes(unsigned to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
}
__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int kPending>
__device__ void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
}

__device__ inline void init_barrier(unsigned barrier, int count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(count) : "memory");
}
__device__ inline void arrive(unsigned barrier) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier) : "memory");
}
__device__ inline void arrive_and_expect(unsigned barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}
__device__ inline void wait_for_phase(unsigned barrier, int parity) {
  for (int done = 0; done == 0;) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
        "  selp.b32 %0, 1, 0, p; }"
        : "=r"(done)
        : "r"(barrier), "r"(parity)
        : "memory");
  }
}
__device__ inline void fence_async_proxy() { asm volatile("fence.proxy.async;" ::: "memory"); }

__device__ inline void load_box(unsigned to, const CUtensorMap& map, int column, int row,
                                unsigned barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3}], [%4];" ::"r"(to),
      "l"(&map), "r"(column), "r"(row), "r"(barrier)
      : "memory");
}

// Of a square matrix, in swizzled boxes of `rows` by kDepth.
inline CUtensorMap tensor_map(const Bf16* matrix, int size, int rows) {
  void* encode = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, cudaEnableDefault);
  const cuuint64_t extents[] = {cuuint64_t(size), cuuint64_t(size)};
  const cuuint64_t pitch = size * sizeof(Bf16);
  const cuuint32_t box[] = {kDepth, cuuint32_t(rows)}, steps[] = {1, 1};
  CUtensorMap map{};
  reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
      &map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, const_cast<Bf16*>(matrix), extents, &pitch, box,
      steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
      CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

// Of a K-major tile with the 128-byte swizzle.
__device__ inline unsigned long long descriptor(unsigned tile) {
  return (tile & 0x3ffff) >> 4 | 1ULL << 16 | (8ULL * kRowBytes >> 4) << 32 | 1ULL << 62;
}

#define FIRST_16 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"

__device__ inline void wgmma(float (&d)[16], unsigned a, unsigned b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n32k16.f32.bf16.bf16 {" FIRST_16
               "}, %16, %17, 1, 1, 1, 0, 0;"
               : SIXTEEN(d, 0)
               : "l"(descriptor(a)), "l"(descriptor(b)));
}

__device__ inline void wgmma(float (&d)[64], unsigned a, unsigned b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" FIRST_16
               ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
               ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47"
               ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
               "}, %64, %65, 1, 1, 1, 0, 0;"
               : SIXTEEN(d, 0), SIXTEEN(d, 16), SIXTEEN(d, 32), SIXTEEN(d, 48)
               : "l"(descriptor(a)), "l"(descriptor(b)));
}

__device__ inline void fence_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
template <int kPending>
__device__ void commit_and_wait_for_products() {
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned %0;" ::"n"(kPending)
               : "memory");
}
