// cp.async, mbarriers and bulk copies. Most kernels are right unless a flaw is asked for.
#include <cuda.h>

#include "asynchronous.h"

// clang-format off
enum Flaw {
  kNone, kNoWait, kNoCommit, kLateGroup, kNoBarrier, kNoWarpSync, kEarlyRefill, kNoInit, kInitUnordered,
  kTooFewExpected, kTooManyExpected, kTooFewBytes, kTooManyBytes, kHalfTheCopies, kAllExpect,
  kWrongStart, kNoFlip, kEarlyRelease, kNoRelease, kNoFence, kFenceFirst, kFenceAfter, kOtherWaits,
  kOnlyReads, kEarlyInvalidation,
};

__global__ void two_stages(const int* in, int* out, Flaw flaw) {
  __shared__ int stage[2][64];
  const int t = threadIdx.x;
  int sum = 0;
  for (int k = -1; k < 4; ++k) {
    COPY(&stage[(k + 1) % 2][t], in + 64 * (k + 1) + t, 4);
    if (flaw != kNoCommit) COMMIT();
    if (flaw == kLateGroup) WAIT_GROUP(2);
    else if (flaw != kNoWait) WAIT_GROUP(1);
    __syncthreads();
    if (k >= 0) sum += stage[k % 2][63 - t];  // <- copy_without_wait <- copy_without_commit <- wait_leaves_too_many <- refill_while_read
    if (flaw != kEarlyRefill) __syncthreads();
  }
  out[t] = sum;
}
CASE(two_stages, "none") { return run(two_stages, 1, 64, kNone); }
CASE(copy_without_wait, "race/copy-in-flight") { return run(two_stages, 1, 64, kNoWait); }
CASE(copy_without_commit, "race/copy-in-flight") { return run(two_stages, 1, 64, kNoCommit); }
CASE(wait_leaves_too_many, "race/copy-in-flight") { return run(two_stages, 1, 64, kLateGroup); }
CASE(refill_while_read, "race/stage-refilled") { return run(two_stages, 1, 64, kEarlyRefill); }

__global__ void own_wait(const int* in, int* out, int partner) {
  __shared__ int tile[64];
  COPY(&tile[threadIdx.x], in + threadIdx.x, 4);
  __syncthreads();
  PTX("cp.async.wait_all");
  out[threadIdx.x] = tile[threadIdx.x ^ partner];  // <- another_warp_waited <- another_lane_waited
}
CASE(own_copy_needs_no_barrier, "none") { return run(own_wait, 1, 64, 0); }
CASE(another_warp_waited, "race/copy-in-flight") { return run(own_wait, 1, 64, 32); }
CASE(another_lane_waited, "race/copy-in-flight") { return run(own_wait, 1, 64, 1); }

__global__ void store_over_copy(const int* in, int* out) {
  __shared__ int tile[32];
  COPY(&tile[threadIdx.x], in + threadIdx.x, 4);
  tile[threadIdx.x] = 1;  // <- store_over_copy
  PTX("cp.async.wait_all");
  out[threadIdx.x] = tile[threadIdx.x];
}
CASE(store_over_copy, "race/copy-in-flight") { return run(store_over_copy, 1, 32); }

__global__ void copy_from(const int* in, int* out, int offset, int bytes) {
  __shared__ __align__(16) int tile[4];
  PTX("cp.async.cg.shared.global [%0], [%1], 16, %2", "r"(SHARED(tile)), "l"(in + offset), "r"(bytes));  // <- copy_misaligned <- copy_past_the_end <- copy_reads_too_much
  PTX("cp.async.wait_all");
  *out = tile[3] + 1;
}
CASE(zero_fill_reads_nothing, "none") { return run(copy_from, 1, 1, 8001, 0); }
CASE(copy_misaligned, "misaligned/async-operand") { return run(copy_from, 1, 1, 2, 16); }
CASE(copy_past_the_end, "out-of-bounds/read") { return run(copy_from, 1, 1, 4096, 4); }
CASE(copy_reads_too_much, "out-of-bounds/source-size") { return run(copy_from, 1, 1, 0, -4); }

__global__ void copy_of_nothing(const int* in, int* out) {
  __shared__ int tile[1];
  COPY(tile, in, 4);  // <- copy_of_unset_memory
  PTX("cp.async.wait_all");
  *out = tile[0] * 3;
}
CASE(copy_of_unset_memory, "uninitialized") {
  int* unset = nullptr;
  cudaMalloc(&unset, sizeof(int));
  copy_of_nothing<<<1, 1>>>(unset, Array<int>(1));
  return cudaFree(unset) == cudaSuccess;
}

// One warp fills a ring of two stages for two others, which answer with one arrival each.
__global__ void ring(const int* in, int* out, Flaw flaw) {
  __shared__ __align__(16) int stage[2][64];
  __shared__ std::uint64_t full[2], empty[2];
  const int t = threadIdx.x;
  if (t < (flaw == kNoInit ? 1 : 2)) {
    INIT(&full[t], 1);
    INIT(&empty[t], flaw == kTooFewExpected ? 1 : flaw == kTooManyExpected ? 64 : 2);
  }
  if (flaw != kInitUnordered) __syncthreads();
  int sum = 0;
  for (int k = 0; k < 6; ++k) {
    const int s = k % 2, parity = flaw == kNoFlip ? 0 : k / 2 % 2;
    if (t == 64 || (t > 64 && flaw == kAllExpect)) {
      if (flaw != kNoRelease) WAIT(&empty[s], k / 2 % 2 ^ (flaw != kWrongStart));  // <- ring_without_init <- ring_init_unordered <- ring_expects_too_many <- ring_starts_in_wrong_phase <- ring_never_flips <- ring_expects_too_few
      const int bytes = flaw == kTooFewBytes ? 64 : flaw == kTooManyBytes ? 512 : flaw == kHalfTheCopies ? 128 : 256;
      EXPECT(&full[s], bytes);  // <- every_lane_expects <- ring_init_unordered
      LOAD(stage[s], in + 64 * k, 128, &full[s]);  // <- ring_init_unordered
      LOAD(stage[s] + 32, in + 64 * k + 32, 128, &full[s]);
    } else if (t < 64) {
      WAIT(&full[s], parity);  // <- ring_without_init <- ring_init_unordered <- ring_expects_too_few <- ring_too_few_bytes <- ring_too_many_bytes <- ring_starts_in_wrong_phase <- ring_counts_half_the_copies <- ring_without_release
      if (flaw == kEarlyRelease && t % 32 == 0) ARRIVE(&empty[s]);
      sum += stage[s][63 - t];  // <- ring_never_flips <- ring_released_early <- ring_released_by_one_lane <- ring_expects_too_few <- ring_counts_half_the_copies <- ring_without_release
      if (flaw != kNoWarpSync) __syncwarp();
      if (flaw != kEarlyRelease && t % 32 == 0) ARRIVE(&empty[s]);  // <- ring_init_unordered
    }
  }
  out[t] = sum;
}
CASE(ring, "none") { return run(ring, 1, 96, kNone); }
CASE(ring_without_init, "uninitialized/mbarrier") { return run(ring, 1, 96, kNoInit); }
CASE(ring_init_unordered, "race/mbarrier-init") { return run(ring, 1, 96, kInitUnordered); }
CASE(ring_expects_too_few, "race|hang") { return run(ring, 1, 96, kTooFewExpected); }
CASE(ring_expects_too_many, "hang/mbarrier") { return run(ring, 1, 96, kTooManyExpected); }
CASE(ring_too_few_bytes, "hang/mbarrier") { return run(ring, 1, 96, kTooFewBytes); }
CASE(ring_too_many_bytes, "hang/mbarrier") { return run(ring, 1, 96, kTooManyBytes); }
CASE(ring_counts_half_the_copies, "race|hang") { return run(ring, 1, 96, kHalfTheCopies); }
CASE(every_lane_expects, "hang/mbarrier-count") { return run(ring, 1, 96, kAllExpect); }
CASE(ring_starts_in_wrong_phase, "hang/mbarrier") { return run(ring, 1, 96, kWrongStart); }
CASE(ring_never_flips, "race|hang") { return run(ring, 1, 96, kNoFlip); }
CASE(ring_released_early, "race/stage-refilled") { return run(ring, 1, 96, kEarlyRelease); }
CASE(ring_released_by_one_lane, "race/stage-refilled") { return run(ring, 1, 96, kNoWarpSync); }
CASE(ring_without_release, "race|hang") { return run(ring, 1, 96, kNoRelease); }

// Three warps hand their values to a fourth.
__global__ void hand_over(const int*, int* out, int expected, Flaw flaw) {
  __shared__ int box[96];
  __shared__ std::uint64_t full;
  const int t = threadIdx.x;
  if (t == 0) INIT(&full, expected);  // <- count_of_zero
  __syncthreads();
  if (t < 96) {
    if (flaw == kEarlyRelease) ARRIVE(&full);
    box[t] = t;
    out[128 + t] = t;
    if (flaw != kEarlyRelease) ARRIVE(&full);  // <- invalidated_early
    if (flaw == kEarlyInvalidation && t == 95) PTX("mbarrier.inval.shared.b64 [%0]", "r"(SHARED(&full)));
  } else {
    WAIT(&full, 0);  // <- three_phases_for_one <- invalidated_early
    out[t] = box[t - 96] + box[t - 32] + out[t + 96];  // <- arrival_before_store <- three_phases_for_one
  }
}
CASE(hand_over, "none") { return run(hand_over, 1, 128, 96, kNone); }
CASE(arrival_before_store, "race/read-write") { return run(hand_over, 1, 128, 96, kEarlyRelease); }
CASE(three_phases_for_one, "race|hang") { return run(hand_over, 1, 128, 32, kNone); }
CASE(count_of_zero, "hang/mbarrier-count") { return run(hand_over, 1, 128, 0, kNone); }
CASE(invalidated_early, "race|uninitialized") { return run(hand_over, 1, 128, 96, kEarlyInvalidation); }

__global__ void send_tiles(const int*, int* out, Flaw flaw) {
  __shared__ __align__(16) int tile[64];
  const int t = threadIdx.x;
  for (int k = 0; k < 2; ++k) {
    if (flaw == kFenceFirst) PROXY_FENCE();
    tile[t] = t + k;
    if (flaw != kNoFence && flaw != kFenceFirst && flaw != kFenceAfter) PROXY_FENCE();
    if (flaw != kNoBarrier) __syncthreads();
    if (t == 0 && flaw == kFenceAfter) PROXY_FENCE();
    if (t == 0) STORE(out + 64 * k, tile, 256);  // <- store_without_fence <- fence_before_the_stores <- store_without_barrier <- tile_reused_early <- another_thread_waits_for_store <- exit_during_store
    if (t == (flaw == kOtherWaits ? 1 : 0) && (flaw != kNoWait || k == 1) && (flaw != kLateGroup || k == 0)) WAIT_READS();
    __syncthreads();
  }
  if (flaw != kOnlyReads && flaw != kLateGroup) WAIT_STORES();
  __syncthreads();
  if (flaw != kLateGroup) out[128 + t] = out[t];  // <- result_read_after_wait_for_reads
}
CASE(send_tiles, "none") { return run(send_tiles, 1, 64, kNone); }
CASE(issuer_fences_for_all, "none") { return run(send_tiles, 1, 64, kFenceAfter); }
CASE(store_without_fence, "race/no-proxy-fence") { return run(send_tiles, 1, 64, kNoFence); }
CASE(fence_before_the_stores, "race/no-proxy-fence") { return run(send_tiles, 1, 64, kFenceFirst); }
CASE(store_without_barrier, "race") { return run(send_tiles, 1, 64, kNoBarrier); }
CASE(tile_reused_early, "race/source-in-use") { return run(send_tiles, 1, 64, kNoWait); }
CASE(another_thread_waits_for_store, "race/source-in-use") { return run(send_tiles, 1, 64, kOtherWaits); }
CASE(result_read_after_wait_for_reads, "race/copy-in-flight") { return run(send_tiles, 1, 64, kOnlyReads); }
CASE(exit_during_store, "note race/exit-during-store") { return run(send_tiles, 1, 64, kLateGroup); }

__global__ void blocks_store(const int*, int* out, int stride, int bytes) {
  __shared__ __align__(16) int tile[32];
  tile[threadIdx.x] = blockIdx.x;
  PROXY_FENCE();
  __syncthreads();
  if (threadIdx.x == 0) STORE(out + stride * blockIdx.x, tile, bytes);  // <- stores_overlap <- bulk_size_in_elements <- bulk_past_the_tile
  WAIT_STORES();
}
CASE(blocks_store, "none") { return run(blocks_store, 3, 32, 32, 128); }
CASE(stores_overlap, "race/write-write") { return run(blocks_store, 3, 32, 16, 128); }
CASE(bulk_size_in_elements, "misaligned/async-operand") { return run(blocks_store, 1, 32, 32, 30); }
CASE(bulk_past_the_tile, "out-of-bounds/read") { return run(blocks_store, 1, 32, 32, 256); }

__device__ void load_box(const CUtensorMap* map, int x, int skew, int* out) {
  __shared__ __align__(128) int tile[8 * 8 + 32];
  __shared__ std::uint64_t full;
  INIT(&full, 1);
  EXPECT(&full, 256);
  PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, 60}], [%3]", "r"(SHARED(tile + skew)), "l"(map), "r"(x), "r"(SHARED(&full)));  // <- map_passed_by_value <- map_never_encoded <- map_of_another_rank <- map_larger_than_buffer <- box_misaligned <- corner_misaligned
  WAIT(&full, 0);
  *out = tile[skew + 63] + 1;
}
__global__ void constant_map(const __grid_constant__ CUtensorMap map, int x, int skew, int* out) { load_box(&map, x, skew, out); }
__global__ void copied_map(CUtensorMap map, int* out) { map.opaque[15] = 0; load_box(&map, 0, 0, out); }

struct Tensor {
  explicit Tensor(unsigned rank = 2, cuuint64_t rows = 64, cuuint64_t stride = 256, CUtensorMapSwizzle swizzle = {}, unsigned width = 8) {
    const cuuint64_t sizes[] = {64, rows};
    const cuuint32_t box[] = {width, 8}, steps[] = {1, 1};
    status = cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, rank, data, sizes, &stride, box, steps, {}, swizzle, {}, {});  // <- stride_in_elements <- row_wider_than_swizzle
  }
  bool load(int x = 0, int skew = 0) {
    constant_map<<<1, 1>>>(map, x, skew, data);
    return data.at(0) == 1;
  }

  CUtensorMap map{};
  Array<int> data{64 * 64};
  CUresult status;
};
CASE(box_hangs_over, "none") { return Tensor().load(-4); }
CASE(map_larger_than_buffer, "out-of-bounds/read") { return Tensor(2, 128).load(); }
CASE(map_of_another_rank, "invalid-pointer/tensor-map") { return Tensor(1).load(); }
CASE(box_misaligned, "misaligned/async-operand") { return Tensor().load(0, 4); }
CASE(corner_misaligned, "misaligned/async-operand") { return Tensor().load(1); }
CASE(stride_in_elements, "invalid-api/bad-tensor-map") { return Tensor(2, 64, 62).status == CUDA_SUCCESS; }
CASE(row_wider_than_swizzle, "invalid-api/bad-tensor-map") { return Tensor(2, 64, 256, CU_TENSOR_MAP_SWIZZLE_64B, 32).status == CUDA_SUCCESS; }
CASE(map_never_encoded, "invalid-pointer/tensor-map") {
  Tensor tensor;
  tensor.map = {};
  return tensor.load();
}
CASE(map_passed_by_value, "invalid-pointer/tensor-map") {
  Tensor tensor;
  copied_map<<<1, 1>>>(tensor.map, tensor.data);
  return tensor.data.at(0) == 1;
}
CASE(entry_point, "none") {
  void* function = nullptr;
  cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault);
  return function != nullptr && Tensor().status == CUDA_SUCCESS;
}
