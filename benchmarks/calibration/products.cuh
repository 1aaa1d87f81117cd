// Three ways to compute C = A times the transpose of B, for square row-major matrices of bf16 whose
// size is a multiple of 256.
#pragma once

#include <mma.h>

#include "tensor_instructions.cuh"

struct Matrices {
  const Bf16* a;
  const Bf16* b;
  Bf16* c;
  int size;
};

__device__ inline void store_pair(const Matrices& m, int row, int column, const float* pair) {
  *reinterpret_cast<__nv_bfloat162*>(m.c + row * m.size + column) =
      __floats2bfloat162_rn(pair[0], pair[1]);
}

// Stores the 16 by 8 sums that an mma leaves in a warp's registers.
__device__ inline void store_sums(const Matrices& m, int row, int column, const float* sums) {
  const int lane = threadIdx.x % 32;
  store_pair(m, row + lane / 4, column + lane % 4 * 2, sums);
  store_pair(m, row + lane / 4 + 8, column + lane % 4 * 2, sums + 2);
}

// Each of four warps computes kSide by kSide fragments, straight from global memory.
template <int kSide>
__global__ void __launch_bounds__(128) wmma_kernel(Matrices m) {
  using namespace nvcuda::wmma;
  const int warp = threadIdx.x / 32;
  const int row = (2 * blockIdx.y + warp / 2) * kSide * 16;
  const int column = (2 * blockIdx.x + warp % 2) * kSide * 16;
  fragment<accumulator, 16, 16, 16, float> sums[kSide * kSide];
  for (auto& each : sums) fill_fragment(each, 0.0f);
  for (int k = 0; k < m.size; k += 16) {
    fragment<matrix_a, 16, 16, 16, Bf16, row_major> a[kSide];
    fragment<matrix_b, 16, 16, 16, Bf16, col_major> b[kSide];
#pragma unroll
    for (int i = 0; i < kSide; ++i) {
      load_matrix_sync(a[i], m.a + (row + 16 * i) * m.size + k, m.size);
      load_matrix_sync(b[i], m.b + (column + 16 * i) * m.size + k, m.size);
    }
#pragma unroll
    for (int i = 0; i < kSide * kSide; ++i) mma_sync(sums[i], a[i / kSide], b[i % kSide], sums[i]);
  }
#pragma unroll
  for (int i = 0; i < 2 * kSide * kSide; ++i) {
    store_sums(m, row + i / 2 / kSide * 16, column + i % (2 * kSide) * 8,
               &sums[i / 2].x[i % 2 * 4]);
  }
}

template <int kSide>
void wmma_product(const Matrices& m) {
  const unsigned tiles = m.size / (32 * kSide);
  wmma_kernel<kSide><<<dim3(tiles, tiles), 128>>>(m);
}

// Each of four warps computes kSide by kSide sums. With no stages, the copies are ordinary ones.
template <int kSide, int kStages, bool kSwizzles>
__global__ void __launch_bounds__(128) mma_kernel(Matrices m) {
  constexpr int kTile = 2 * kSide, kSlots = kStages == 0 ? 1 : kStages;
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, steps = m.size / kDepth;
  // The rows of B follow those of A.
  const auto place = [](int step, int row, int chunk) {
    return dynamic_shared + (step % kSlots * 2 * kTile + row) * kRowBytes +
           (kSwizzles ? chunk ^ row % 8 : chunk) * 16;
  };
  const auto fetch = [&](int step) {
#pragma unroll
    for (int first = 0; first < 2 * kTile && step < steps; first += 16) {
      const int row = first + threadIdx.x / 8, chunk = threadIdx.x % 8;
      const Bf16* from = first < kTile ? m.a + (blockIdx.y * kTile + row) * m.size
                                       : m.b + (blockIdx.x * kTile + row - kTile) * m.size;
      from += step * kDepth + chunk * 8;
      if (kStages == 0) {
        *reinterpret_cast<uint4*>(place(step, row, chunk)) =
            __ldg(reinterpret_cast<const uint4*>(from));
      } else {
        copy_16_bytes(shared_address(place(step, row, chunk)), from);
      }
    }
    if (kStages != 0) commit_copies();
  };

  float sums[kSide / 16][kSide / 8][4] = {};
  for (int step = 0; step < kSlots - 1; ++step) fetch(step);
  for (int step = 0; step < steps; ++step) {
    fetch(step + kSlots - 1);
    if (kStages != 0) wait_for_copies<kSlots - 1>();
    __syncthreads();
#pragma unroll
    for (int chunk = lane / 16, k = 0; k < kDepth; k += 16, chunk += 2) {
      unsigned a[kSide / 16][4], b[kSide / 16][4];
#pragma unroll
      for (int i = 0; i < kSide / 16; ++i) {
        const int row = 16 * i + lane % 16;
        load_matrices(a[i], shared_address(place(step, warp / 2 * kSide + row, chunk)));
        load_matrices(b[i], shared_address(place(step, kTile + warp % 2 * kSide + row, chunk)));
      }
#pragma unroll
      for (int n = 0; n < kSide / 16 * kSide / 8; ++n) {
        const int i = n / (kSide / 8), j = n % (kSide / 8);
        mma(sums[i][j], a[i], b[j / 2][j % 2], b[j / 2][j % 2 + 2]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int n = 0; n < kSide / 16 * kSide / 8; ++n) {
    const int i = n / (kSide / 8), j = n % (kSide / 8);
    store_sums(m, blockIdx.y * kTile + warp / 2 * kSide + 16 * i,
               blockIdx.x * kTile + warp % 2 * kSide + 8 * j, sums[i][j]);
  }
}

template <int kSide, int kStages, bool kSwizzles = true>
void mma_product(const Matrices& m) {
  constexpr int kShared = (kStages == 0 ? 1 : kStages) * 4 * kSide * kRowBytes;
  const auto kernel = mma_kernel<kSide, kStages, kSwizzles>;
  const unsigned tiles = m.size / (2 * kSide);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kShared);
  kernel<<<dim3(tiles, tiles), 128, kShared>>>(m);
}

struct Schedule {
  int stages;
  int band = 1;    // Tiles are taken column by column, in bands of this many rows.
  int blocks = 0;  // Of a persistent kernel; otherwise each tile has its own.
};

// Each consumer warpgroup computes 64 rows of kWidth times 128 sums. One more warp feeds them.
template <int kConsumers, int kWidth>
__global__ void __launch_bounds__(128 * kConsumers + 32)
    wgmma_kernel(Matrices m, Schedule schedule, const __grid_constant__ CUtensorMap a,
                 const __grid_constant__ CUtensorMap b) {
  constexpr int kRows = 64 * kConsumers, kColumns = 128 * kWidth;
  constexpr int kStageBytes = (kRows + kColumns) * kRowBytes;
  const unsigned stages = shared_address(dynamic_shared);
  const unsigned full = stages + schedule.stages * kStageBytes, empty = full + 8 * schedule.stages;
  if (threadIdx.x < schedule.stages) {
    init_barrier(full + 8 * threadIdx.x, 1);
    init_barrier(empty + 8 * threadIdx.x, kConsumers);
    fence_async_proxy();
  }
  __syncthreads();

  const int across = m.size / kColumns, group = threadIdx.x / 128;
  int stage = 0, parity = 0;
  const auto next_stage = [&] {
    if (++stage == schedule.stages) stage = 0, parity ^= 1;
  };
  const auto for_each_tile = [&](auto work) {
    for (int tile = blockIdx.x; tile < m.size / kRows * across; tile += gridDim.x) {
      const int column = tile / schedule.band;
      work((column / across * schedule.band + tile % schedule.band) * kRows,
           column % across * kColumns);
    }
  };
  if (threadIdx.x == 128 * kConsumers) {
    for_each_tile([&](int row, int column) {
      for (int k = 0; k < m.size; k += kDepth, next_stage()) {
        const unsigned tiles = stages + stage * kStageBytes;
        wait_for_phase(empty + 8 * stage, parity ^ 1);
        arrive_and_expect(full + 8 * stage, kStageBytes);
        load_box(tiles, a, k, row, full + 8 * stage);
        load_box(tiles + kRows * kRowBytes, b, k, column, full + 8 * stage);
      }
    });
  } else if (group < kConsumers) {
    for_each_tile([&](int row, int column) {
      float sums[kWidth][64] = {};
      for (int k = 0; k < m.size; k += kDepth, next_stage()) {
        const unsigned tiles = stages + stage * kStageBytes;
        wait_for_phase(full + 8 * stage, parity);
        fence_products();
#pragma unroll
        for (int n = 0; n < 4 * kWidth; ++n) {
          const unsigned slice = tiles + n / kWidth * 32;
          wgmma(sums[n % kWidth], slice + 64 * group * kRowBytes,
                slice + (kRows + n % kWidth * 128) * kRowBytes);
        }
        commit_and_wait_for_products<0>();
        if (threadIdx.x % 128 == 0) arrive(empty + 8 * stage);
      }
#pragma unroll
      for (int j = 0; j < 16 * kWidth; ++j) {
        store_sums(m, row + threadIdx.x / 32 * 16, column + 8 * j, &sums[j / 16][j % 16 * 4]);
      }
    });
  }
}

template <int kConsumers, int kWidth>
void wgmma_product(const Matrices& m, const Schedule& schedule) {
  constexpr int kRows = 64 * kConsumers, kColumns = 128 * kWidth;
  const int shared = schedule.stages * ((kRows + kColumns) * kRowBytes + 16);
  const int blocks = schedule.blocks != 0 ? schedule.blocks : m.size / kRows * (m.size / kColumns);
  const auto kernel = wgmma_kernel<kConsumers, kWidth>;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared);
  kernel<<<blocks, 128 * kConsumers + 32, shared>>>(m, schedule, tensor_map(m.a, m.size, kRows),
                                                    tensor_map(m.b, m.size, kColumns));
}
