// Cooperative groups, and CUB's block and warp primitives.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "samples.h"

namespace cg = cooperative_groups;

constexpr int kThreads = 96;

template <int kSize>
__global__ void tiles(const unsigned* in, unsigned* out) {
  const auto tile = cg::tiled_partition<kSize>(cg::this_thread_block());
  const unsigned x = in[thread_index()];
  unsigned digest = mix(tile.thread_rank(), tile.meta_group_rank());
  digest = mix(digest, tile.shfl(x, 2) + tile.any(x % 9 == 0));
  digest = mix(digest, cg::reduce(tile, x, cg::greater<unsigned>()));
  digest = mix(digest, __float_as_uint(cg::reduce(tile, x * 0.1f, cg::plus<float>())));
  tile.sync();
  out[thread_index()] = mix(digest, cg::exclusive_scan(tile, x));
}

__global__ void partitions(const unsigned* in, unsigned* out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const unsigned x = in[thread_index()];
  const auto labelled = cg::labeled_partition(warp, x % 3);
  unsigned digest = mix(labelled.size(), cg::reduce(labelled, x, cg::plus<unsigned>()));
  const auto half = cg::binary_partition(warp, (x & 8) != 0);
  digest = mix(digest, half.ballot(x & 1) + half.shfl(x, 0));
  out[thread_index()] = mix(digest, cg::inclusive_scan(half, x));
}

// Which threads coalesce is up to the GPU, but the total is not.
__global__ void aggregated_count(const unsigned* in, unsigned* out) {
  if (in[thread_index()] % 3 == 0) return;
  const auto active = cg::coalesced_threads();
  unsigned first = 0;
  if (active.thread_rank() == 0) first = atomicAdd(&out[0], active.size());
  out[1 + active.shfl(first, 0) + active.thread_rank()] = 1;
}

__global__ void grid_steps(unsigned* values) {
  const cg::grid_group grid = cg::this_grid();
  for (int step = 1; step <= 3; ++step) {
    const unsigned other = values[(grid.thread_rank() + 101 * step) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = mix(values[grid.thread_rank()], other);
    grid.sync();
  }
}

template <cub::BlockReduceAlgorithm kAlgorithm>
__global__ void block_reduce(const unsigned* in, unsigned* out) {
  using Reduce = cub::BlockReduce<float, kThreads, kAlgorithm>;
  __shared__ typename Reduce::TempStorage storage;
  const float x = in[thread_index()] * 0.001f;
  const float all = Reduce(storage).Sum(x);
  __syncthreads();
  const float some = Reduce(storage).Sum(x, 70);
  if (threadIdx.x == 0) out[blockIdx.x] = mix(__float_as_uint(all), __float_as_uint(some));
}

template <cub::BlockScanAlgorithm kAlgorithm>
__global__ void block_scan(const unsigned* in, unsigned* out) {
  using Scan = cub::BlockScan<unsigned, kThreads, kAlgorithm>;
  __shared__ typename Scan::TempStorage storage;
  unsigned before = 0, total = 0;
  Scan(storage).ExclusiveSum(in[thread_index()], before, total);
  out[thread_index()] = mix(before, total);
}

__global__ void block_sort(const unsigned* in, unsigned* out) {
  using Key = unsigned short;
  using Load = cub::BlockLoad<Key, kThreads, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<Key, kThreads, 2>;
  using Store = cub::BlockStore<Key, kThreads, 2, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Store::TempStorage store;
  } storage;
  Key keys[2];
  Load(storage.load).Load(reinterpret_cast<const Key*>(in + blockIdx.x * kThreads), keys);
  __syncthreads();
  Sort(storage.sort).Sort(keys);
  __syncthreads();
  Store(storage.store).Store(reinterpret_cast<Key*>(out + blockIdx.x * kThreads), keys);
}

__global__ void block_histogram(const unsigned* in, unsigned* out) {
  using Histogram = cub::BlockHistogram<unsigned char, kThreads, 2, 32, cub::BLOCK_HISTO_ATOMIC>;
  __shared__ Histogram::TempStorage storage;
  __shared__ unsigned bins[32];
  const unsigned x = in[thread_index()];
  unsigned char samples[2] = {static_cast<unsigned char>(x % 32),
                              static_cast<unsigned char>(x % 7)};
  Histogram(storage).Histogram(samples, bins);
  __syncthreads();
  out[thread_index()] = bins[threadIdx.x % 32];
}

template <int kLanes>
__global__ void warp_primitives(const unsigned* in, unsigned* out) {
  using Reduce = cub::WarpReduce<unsigned, kLanes>;
  using Scan = cub::WarpScan<double, kLanes>;
  __shared__ typename Reduce::TempStorage reduce[kThreads / kLanes];
  __shared__ typename Scan::TempStorage scan[kThreads / kLanes];
  const unsigned x = in[thread_index()], warp = threadIdx.x / kLanes;
  const bool is_head = threadIdx.x % kLanes == 0 || x % 5 == 0;
  const unsigned sum = Reduce(reduce[warp]).Sum(x);
  __syncwarp();
  const unsigned segment = Reduce(reduce[warp]).HeadSegmentedSum(x, is_head);
  double prefix = 0;
  Scan(scan[warp]).InclusiveSum(x / 3.0, prefix);
  out[thread_index()] =
      mix(mix(threadIdx.x % kLanes == 0 ? sum : 0, is_head ? segment : 0), __double2loint(prefix));
}

int main() {
  run_words("tiles of 4", tiles<4>);
  run_words("tiles of 32", tiles<32>);
  run_words("partitions", partitions);
  run_words("aggregated count", aggregated_count);
  const DeviceArray<unsigned> values(random_integers<unsigned>(4 * kThreads, 2));
  unsigned* pointer = values.data();
  void* arguments[] = {&pointer};
  check(cudaLaunchCooperativeKernel(grid_steps, 4, kThreads, arguments));
  print("grid steps", values.read());

  run_words("block reduce by warps", block_reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS>);
  run_words("block reduce by raking", block_reduce<cub::BLOCK_REDUCE_RAKING>);
  run_words("block scan by warps", block_scan<cub::BLOCK_SCAN_WARP_SCANS>);
  run_words("block scan by raking", block_scan<cub::BLOCK_SCAN_RAKING>);
  run_words("block sort", block_sort);
  run_words("block histogram", block_histogram);
  run_words("warp primitives of 8", warp_primitives<8>);
  run_words("warp primitives of 32", warp_primitives<32>);
}
