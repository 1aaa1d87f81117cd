// The tensor cores and asynchronous copies: each part by itself, and then in whole products.
#include "bench.cuh"
#include "products.cuh"

constexpr int kLargest = 8192;
constexpr int kRounds = 1024;

// Random factors, since the GPU lowers its clock by the power that they draw.
__global__ void fill_factors(Bf16* factors) {
  factors[thread_id()] = (mix(thread_id()) >> 8) * 0x1p-23f - 1;
}

enum class Factor { kBf16, kTf32, kS8 };

template <Factor kFactor, int kChains>
__global__ void repeat_mma(const unsigned* in, float* out) {
  const unsigned* own = in + 8 * threadIdx.x;
  const unsigned a[4] = {own[0], own[1], own[2], own[3]}, b0 = own[4], b1 = own[5];
  float sums[kChains][4] = {};
  int whole[kChains][4] = {};
  for (int i = 0; i < kChains; ++i) sums[i][0] = whole[i][0] = i;
#pragma unroll 4
  for (int round = 0; round < kRounds; ++round) {
#pragma unroll
    for (int i = 0; i < kChains; ++i) {
      if (kFactor == Factor::kBf16) {
        mma(sums[i], a, b0, b1);
      } else if (kFactor == Factor::kTf32) {
        MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", sums[i], a, b0, b1);
      } else {
        MMA("m16n8k32.row.col.s32.s8.s8.s32", "+r", whole[i], a, b0, b1);
      }
    }
  }
  float total = 0;
  for (int i = 0; i < 4 * kChains; ++i) total += sums[i / 4][i % 4] + whole[i / 4][i % 4];
  out[thread_id()] = total;
}

template <int kChains>
__global__ void repeat_double_mma(const float* in, float* out) {
  double sums[kChains][2] = {};
  const double a = in[threadIdx.x];
#pragma unroll 4
  for (int round = 0; round < kRounds; ++round) {
#pragma unroll
    for (int i = 0; i < kChains; ++i) {
      asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                   : "+d"(sums[i][0]), "+d"(sums[i][1])
                   : "d"(a), "d"(a + i));
    }
  }
  double total = 0;
  for (int i = 0; i < kChains; ++i) total += sums[i][0];
  out[thread_id()] = total;
}

template <int kColumns, int kBatch, int kPending>
__global__ void repeat_wgmma(const unsigned* in, float* out) {
  for (int i = threadIdx.x; i < 192 * kRowBytes / 4; i += blockDim.x) {
    reinterpret_cast<unsigned*>(dynamic_shared)[i] = in[i];
  }
  fence_async_proxy();
  __syncthreads();
  const unsigned tiles = shared_address(dynamic_shared);
  float sums[kColumns / 2] = {};
#pragma unroll 1
  for (int round = 0; round < kRounds; round += kBatch) {
    fence_products();
#pragma unroll
    for (int i = 0; i < kBatch; ++i) wgmma(sums, tiles + 32 * i, tiles + 64 * kRowBytes + 32 * i);
    commit_and_wait_for_products<kPending>();
  }
  commit_and_wait_for_products<0>();
  out[thread_id()] = sums[0];
}

// Loads boxes of `rows`, `stages` at a time, going round and round a strip of `columns`. Blocks
// share the `strips` among them.
__global__ void stream_boxes(const __grid_constant__ CUtensorMap map, int rows, int stages,
                             int strips, int columns) {
  const int bytes = rows * kRowBytes;
  const unsigned tiles = shared_address(dynamic_shared), barriers = tiles + stages * bytes;
  for (int i = 0; i < stages; ++i) init_barrier(barriers + 8 * i, 1);
  fence_async_proxy();
  for (int step = 0; step < kLargest / kDepth + stages; ++step) {
    const int stage = step % stages;
    if (step >= stages) wait_for_phase(barriers + 8 * stage, (step / stages - 1) % 2);
    if (step >= kLargest / kDepth) continue;
    arrive_and_expect(barriers + 8 * stage, bytes);
    load_box(tiles + stage * bytes, map, step * kDepth % columns, blockIdx.x % strips * rows,
             barriers + 8 * stage);
  }
}

std::vector<Group> make_groups(const Data& data) {
  constexpr int kElements = kLargest * kLargest;
  Bf16* const factors = allocate<Bf16>(2 * kElements);
  fill_factors<<<2 * kElements / 256, 256>>>(factors);
  const Matrices large{factors, factors + kElements, allocate<Bf16>(kElements), kLargest};
  const Matrices m{large.a, large.b, large.c, 4096}, small{large.a, large.b, large.c, 1024};

  const auto* const words = reinterpret_cast<const unsigned*>(factors);
  const auto repeat = [=](auto kernel, int threads) {
    return [=] { kernel<<<kMultiprocessors, threads, 192 * kRowBytes>>>(words, data.out); };
  };
  const auto repeat_doubles = [=](auto kernel, int threads) {
    return [=] { kernel<<<kMultiprocessors, threads>>>(data.a, data.out); };
  };
  const auto stream = [=](int rows, int stages, int strips, int columns = kLargest) {
    return [=] {
      const int shared = stages * (rows * kRowBytes + 8);
      cudaFuncSetAttribute(stream_boxes, cudaFuncAttributeMaxDynamicSharedMemorySize, shared);
      stream_boxes<<<kMultiprocessors, 1, shared>>>(tensor_map(factors, kLargest, rows), rows,
                                                    stages, strips, columns);
    };
  };
  return {
      {"mma alone",
       {{"bf16", repeat(repeat_mma<Factor::kBf16, 8>, 256)},
        {"tf32", repeat(repeat_mma<Factor::kTf32, 8>, 256)},
        {"s8", repeat(repeat_mma<Factor::kS8, 8>, 256)},
        {"f64", repeat_doubles(repeat_double_mma<8>, 256)},
        {"bf16, four warps", repeat(repeat_mma<Factor::kBf16, 8>, 128)},
        {"bf16, one chain", repeat(repeat_mma<Factor::kBf16, 1>, 128)},
        {"f64, one chain", repeat_doubles(repeat_double_mma<1>, 128)}}},
      {"wgmma alone",
       {{"two warpgroups", repeat(repeat_wgmma<128, 4, 1>, 256)},
        {"32 columns", repeat(repeat_wgmma<32, 4, 1>, 256)},
        {"one warpgroup", repeat(repeat_wgmma<128, 4, 1>, 128)},
        {"awaited in fours", repeat(repeat_wgmma<128, 4, 0>, 128)},
        {"awaited singly", repeat(repeat_wgmma<128, 1, 0>, 128)}}},
      {"TMA alone",
       {{"1 KB at a time", stream(8, 1, 8)},
        {"1 KB at a time, unshared", stream(8, 1, 132)},
        {"16 KB at a time", stream(128, 1, 8)},
        {"32 KB at a time", stream(256, 1, 4)},
        {"eight stages", stream(128, 8, 8)},
        {"sixteen stages, unshared", stream(56, 16, 132, 512)},
        {"eight stages, from DRAM", stream(56, 8, 132)}}},
      {"wmma product",
       {{"one fragment", [=] { wmma_product<1>(m); }},
        {"four fragments", [=] { wmma_product<2>(m); }}}},
      {"mma product",
       {{"plain", [=] { mma_product<64, 0, false>(m); }},
        {"swizzled", [=] { mma_product<64, 0>(m); }},
        {"cp.async", [=] { mma_product<64, 1>(m); }},
        {"two stages", [=] { mma_product<64, 2>(m); }},
        {"four stages", [=] { mma_product<64, 4>(m); }},
        {"small tiles", [=] { mma_product<32, 2>(m); }}}},
      {"wgmma product",
       {{"64 x 128", [=] { wgmma_product<1, 1>(m, {1}); }},
        {"128 x 128", [=] { wgmma_product<2, 1>(m, {1}); }},
        {"128 x 128, five stages", [=] { wgmma_product<2, 1>(m, {5}); }},
        {"128 x 256", [=] { wgmma_product<2, 2>(m, {1}); }},
        {"128 x 256, two stages", [=] { wgmma_product<2, 2>(m, {2}); }},
        {"128 x 256, four stages", [=] { wgmma_product<2, 2>(m, {4}); }},
        {"persistent",
         [=] {
           wgmma_product<2, 2>(m, {4, 16, kMultiprocessors});
         }}}},
      {"order of tiles",
       {{"by rows", [=] { wgmma_product<2, 1>(large, {5}); }},
        {"in bands",
         [=] {
           wgmma_product<2, 1>(large, {5, 8});
         }},
        {"wide, by columns",
         [=] {
           wgmma_product<2, 2>(large, {4, 64, kMultiprocessors});
         }},
        {"wide, in bands",
         [=] {
           wgmma_product<2, 2>(large, {4, 16, kMultiprocessors});
         }}}},
      {"small product",
       {{"mma, one stage", [=] { mma_product<64, 1>(small); }},
        {"mma, four stages", [=] { mma_product<64, 4>(small); }},
        {"wgmma, one stage", [=] { wgmma_product<2, 1>(small, {1}); }},
        {"wgmma, five stages", [=] { wgmma_product<2, 1>(small, {5}); }}}},
  };
}
