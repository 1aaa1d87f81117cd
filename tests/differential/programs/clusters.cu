// Clusters: their registers and barrier, distributed shared memory, remote arrivals and multicast.
#include <cooperative_groups.h>

#include "mbarriers.h"
#include "tensor_maps.h"

namespace cg = cooperative_groups;

constexpr int kThreads = 96;

__device__ unsigned in_block(const void* pointer, unsigned rank) {
  unsigned address = 0;
  asm("mapa.shared::cluster.u32 %0, %1, %2;"
      : "=r"(address)
      : "r"(shared_address(pointer)), "r"(rank));
  return address;
}

__device__ unsigned next_rank() {
  return (cg::this_cluster().block_rank() + 1) % cg::this_cluster().num_blocks();
}

__device__ void start_barrier(std::uint64_t* barrier, unsigned count) {
  if (threadIdx.x == 0) {
    init_barrier(shared_address(barrier), count);
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

__global__ void registers(const unsigned*, unsigned* out) {
  unsigned digest = 0;
  for (const dim3 each : {__clusterDim(), __clusterRelativeBlockIdx(), __clusterIdx(),
                          __clusterGridDimInClusters()}) {
    digest = mix(mix(mix(digest, each.x), each.y), each.z);
  }
  digest = mix(mix(digest, __clusterRelativeBlockRank()), __clusterSizeInBlocks());
  const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  out[block * blockDim.x + threadIdx.x] = mix(digest, __clusterDimIsSpecified());
}

__global__ void __cluster_dims__(4) distributed(const unsigned* in, unsigned* out) {
  __shared__ unsigned inbox[kThreads], bins[8];
  extern __shared__ unsigned outbox[];
  const auto cluster = cg::this_cluster();
  const unsigned x = in[thread_index()];
  outbox[threadIdx.x] = x;
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  cluster.sync();
  const unsigned* other = cluster.map_shared_rank(outbox, x % 4);
  unsigned digest = mix(other[x % kThreads], cluster.query_shared_rank(other));
  digest = mix(digest, __isShared(other) + 2 * __isClusterShared(other) + 4 * __isGlobal(other));
  cluster.map_shared_rank(inbox, next_rank())[kThreads - 1 - threadIdx.x] = digest;
  atomicAdd(cluster.map_shared_rank(bins, x / 8 % 4) + x % 8, x);
  unsigned word = 0;
  asm volatile(
      "ld.shared::cluster.u32 %0, [%1+4]; red.relaxed.cluster.shared::cluster.add.u32 "
      "[%2], 3;"
      : "=&r"(word)
      : "r"(in_block(outbox, next_rank())), "r"(in_block(bins, 0))
      : "memory");
  auto token = cluster.barrier_arrive();
  cluster.barrier_wait(std::move(token));
  out[thread_index()] = mix(mix(inbox[threadIdx.x], bins[threadIdx.x % 8]), word);
}

__global__ void through_global_memory(const unsigned* in, unsigned* out) {
  const auto cluster = cg::this_cluster();
  out[thread_index()] = in[thread_index()];
  cluster.sync();
  const unsigned other = blockIdx.x - cluster.block_rank() + next_rank();
  const unsigned x = out[other * kThreads + threadIdx.x];
  cluster.sync();
  out[thread_index()] = x;
}

// Each block fetches half of every tile for both, and is told when both are done with it.
__global__ void __cluster_dims__(2)
    multicast(const __grid_constant__ CUtensorMap map, const unsigned* in, unsigned* out) {
  __shared__ __align__(128) unsigned tile[2][64];
  __shared__ std::uint64_t full, empty;
  const unsigned rank = cg::this_cluster().block_rank();
  start_barrier(&full, 1);
  start_barrier(&empty, 2 * kThreads);
  unsigned digest = 0;
  for (int round = 0; round < 4; ++round) {
    if (threadIdx.x == 0) {
      arrive_expecting(shared_address(&full), sizeof tile);
      if (rank == 0) {
        asm volatile(
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
            " [%0], [%1], 256, [%2], %3;" ::"r"(shared_address(tile[0])),
            "l"(in + 16 * round + 8 * blockIdx.x), "r"(shared_address(&full)), "h"(std::uint16_t{3})
            : "memory");
      } else {
        asm volatile(
            "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
            ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(tile[1])),
            "l"(&map), "r"(4 * round), "r"(blockIdx.x), "r"(shared_address(&full)),
            "h"(std::uint16_t{3})
            : "memory");
      }
    }
    wait_for(shared_address(&full), round % 2);
    digest = mix(mix(digest, tile[0][threadIdx.x % 64]), tile[1][threadIdx.x % 64]);
    for (unsigned to = 0; to < 2; ++to) {
      asm volatile(
          "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(in_block(&empty, to))
          : "memory");
    }
    wait_for(shared_address(&empty), round % 2);
  }
  out[thread_index()] = digest;
}

__global__ void block_to_block(const unsigned* in, unsigned* out) {
  __shared__ __align__(16) unsigned outbox[kThreads], copied[kThreads], summed[kThreads];
  __shared__ __align__(16) unsigned stored[kThreads][2], largest;
  __shared__ std::uint64_t full;
  const unsigned x = in[thread_index()];
  outbox[threadIdx.x] = x;
  summed[threadIdx.x] = x / 3;
  if (threadIdx.x == 0) largest = 0;
  fence_async_proxy();
  start_barrier(&full, 1);
  cg::this_cluster().sync();
  const unsigned there = in_block(&full, next_rank());
  if (threadIdx.x == 0) {
    arrive_expecting(shared_address(&full), 5 * sizeof outbox);
    asm volatile(
        "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"
        " [%0], [%2], %3, [%4];"
        "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.add.u32"
        " [%1], [%2], %3, [%4];" ::"r"(in_block(copied, next_rank())),
        "r"(in_block(summed, next_rank())), "r"(shared_address(outbox)), "r"(4 * kThreads),
        "r"(there)
        : "memory");
  }
  asm volatile(
      "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.b32 [%0], {%2, %3}, [%4];"
      "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.max.u32"
      " [%1], %2, [%4];" ::"r"(in_block(stored[threadIdx.x], next_rank())),
      "r"(in_block(&largest, next_rank())), "r"(x), "r"(~x / 5), "r"(there)
      : "memory");
  wait_for(shared_address(&full), 0);
  const unsigned other = kThreads - 1 - threadIdx.x;
  out[thread_index()] =
      mix(mix(mix(mix(copied[other], summed[other]), stored[other][0]), stored[other][1]), largest);
  cg::this_cluster().sync();
}

void run_clusters(const std::string& name, WordKernel kernel, dim3 grid, dim3 cluster) {
  const int threads = grid.x * grid.y * grid.z * kThreads;
  const DeviceArray<unsigned> in(random_integers<unsigned>(threads, 1)), out(threads);
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t config{grid, kThreads, 0, nullptr, &attribute, 1};
  check(cudaLaunchKernelEx(&config, kernel, in.data(), out.data()));
  print(name, out.read());
}

int main() {
  run_words("registers with no cluster", registers, dim3(3, 2, 2));
  run_clusters("registers in clusters of one", registers, dim3(3, 2, 2), 1);
  run_clusters("registers", registers, dim3(4, 6, 4), dim3(2, 2, 2));
  run_clusters("registers in columns", registers, dim3(2, 6), dim3(1, 3));
  run_words("distributed", distributed, 8, kThreads, 4 * kThreads);
  run_clusters("through global memory", through_global_memory, 6, 3);
  run_words("a cluster of one", through_global_memory);
  run_clusters("block to block", block_to_block, 6, 3);

  const DeviceArray<unsigned> in(random_integers<unsigned>(256, 1)), out(4 * kThreads);
  const TensorShape shape{CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, {24, 10}, {96}, {16, 4}};
  multicast<<<4, kThreads>>>(map_of(shape, in.data()), in.data(), out.data());
  print("multicast", out.read());
}
