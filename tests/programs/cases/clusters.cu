// Clusters. Each kernel is right unless a flaw is asked for.
#include "asynchronous.h"

// clang-format off
enum Flaw { kNone, kNoFirstSync, kNoLastSync, kBlockSync, kRelaxed, kOneSkips, kNoArrival, kOwnSpace, kLocalRelease };

#define CLUSTER_SYNC() PTX("barrier.cluster.arrive; barrier.cluster.wait")

template <typename T>
__device__ T* in_rank(T* pointer, unsigned rank) { return static_cast<T*>(__cluster_map_shared_rank(pointer, rank)); }

__global__ void __cluster_dims__(2) exchange(const int*, int* out, Flaw flaw, int flip) {
  __shared__ int inbox[64];
  const int t = threadIdx.x, rank = __clusterRelativeBlockRank();
  int* other = in_rank(inbox, rank ^ flip);
  if (flaw != kNoFirstSync) CLUSTER_SYNC();
  if (flaw == kOwnSpace) PTX("st.shared.u32 [%0], 1", "r"(SHARED(other + t)));  // <- mapped_address_in_own_space
  else other[t] = t;  // <- write_before_peer_starts <- rank_outside_cluster
  if (flaw == kBlockSync || (flaw == kOneSkips && t == 5)) __syncthreads();
  else if (flaw == kRelaxed) PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait");
  else if (flaw == kNoArrival) PTX("barrier.cluster.wait");  // <- wait_without_arrival
  else CLUSTER_SYNC();  // <- one_thread_skips_barrier
  const int own = inbox[63 - t];  // <- block_barrier_for_cluster <- relaxed_arrival
  out[global_index()] = own + other[t];  // <- peer_exits
  if (flaw != kNoLastSync) CLUSTER_SYNC();
}
CASE(exchange, "none") { return run(exchange, 6, 64, kNone, 1); }
CASE(write_before_peer_starts, "race/block-not-started") { return run(exchange, 2, 64, kNoFirstSync, 1); }
CASE(block_barrier_for_cluster, "race|uninitialized") { return run(exchange, 2, 64, kBlockSync, 1); }
CASE(relaxed_arrival, "race/read-write") { return run(exchange, 2, 64, kRelaxed, 1); }
CASE(peer_exits, "race/block-exited") { return run(exchange, 2, 64, kNoLastSync, 1); }
CASE(one_thread_skips_barrier, "hang/cluster-barrier") { return run(exchange, 2, 64, kOneSkips, 1); }
CASE(wait_without_arrival, "hang/cluster-barrier") { return run(exchange, 2, 64, kNoArrival, 1); }
CASE(rank_outside_cluster, "invalid-pointer/cluster-rank") { return run(exchange, 2, 64, kNone, 2); }
CASE(mapped_address_in_own_space, "invalid-pointer/other-block") { return run(exchange, 2, 64, kOwnSpace, 1); }

// Block 0 fills the tile of both, once both have said that they are done with it.
__global__ void __cluster_dims__(2) multicast(const int* in, int* out, Flaw flaw, int mask) {
  __shared__ __align__(16) int tile[32];
  __shared__ std::uint64_t full, empty;
  const int t = threadIdx.x, rank = __clusterRelativeBlockRank();
  if (t == 0) {
    INIT(&full, 1);
    INIT(&empty, flaw == kLocalRelease ? 32 : 64);
  }
  if (flaw == kBlockSync) __syncthreads();
  else CLUSTER_SYNC();
  int sum = 0;
  for (int k = 0; k < 3; ++k) {
    if (t == 0) EXPECT(&full, 128);  // <- refill_ignores_peer
    if (t == 0 && rank == 0) {
      WAIT(&empty, k % 2 ^ 1);
      PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 128, [%2], %3", "r"(SHARED(tile)), "l"(in + 32 * k), "r"(SHARED(&full)), "h"(static_cast<short>(mask)));  // <- multicast_before_peer_init <- mask_outside_cluster
    }
    WAIT(&full, k % 2);  // <- mask_leaves_block_out <- refill_ignores_peer
    sum += tile[t];  // <- refill_ignores_peer
    if (flaw == kLocalRelease) ARRIVE(&empty);
    else PTX("mbarrier.arrive.shared::cluster.b64 _, [%0]", "r"(SHARED(in_rank(&empty, 0))));  // <- arrival_at_exited_block <- multicast_before_peer_init
  }
  if (flaw != kNoLastSync && t == 0 && rank == 0) WAIT(&empty, 0);
  out[global_index()] = sum;
}
CASE(multicast, "none") { return run(multicast, 4, 32, kNone, 3); }
CASE(multicast_before_peer_init, "race/mbarrier-init") { return run(multicast, 2, 32, kBlockSync, 3); }
CASE(refill_ignores_peer, "race|hang") { return run(multicast, 2, 32, kLocalRelease, 3); }
CASE(arrival_at_exited_block, "race/block-exited") { return run(multicast, 2, 32, kNoLastSync, 3); }
CASE(mask_leaves_block_out, "hang/mbarrier") { return run(multicast, 2, 32, kNone, 1); }
CASE(mask_outside_cluster, "invalid-pointer/cluster-rank") { return run(multicast, 2, 32, kNone, 7); }
