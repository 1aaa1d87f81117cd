// The TMA: bulk copies and reductions, plain and through seeded random tensor maps.
#include <algorithm>

#include "mbarriers.h"
#include "tensor_maps.h"

constexpr int kTileWords = 2048;

// Random bits, in which half the words are small enough for sums of floats to be worth having,
// and some are zeros, subnormals, infinities or NaNs.
std::vector<unsigned> operands(int count, std::uint64_t seed) {
  Random random(seed);
  std::vector<unsigned> words(count);
  for (unsigned& word : words) {
    word = random.bits();
    const std::uint64_t choice = random.below(16);
    if (choice < 8) word = (word & 0x83ff83ff) | 0x3c003c00;
    if (choice == 8) word &= 0x807f807f;
    if (choice == 9) word &= 0x80008000;
    if (choice == 10) word |= 0x7ff07f80;
    if (choice == 11) word = (word & 0x80000000) | 0x7f800000;
    if (choice == 12) word = (word & ~0x1fffU) | 0x1000;
  }
  return words;
}

// A swizzle goes by the address, so the tile starts `skew` bytes after a multiple of 1,024.
__device__ unsigned* fill_tile(const unsigned* in, int skew = 0) {
  extern __shared__ unsigned space[];
  unsigned* tile = space + (-shared_address(space) % 1024 + skew) / 4;
  for (int i = threadIdx.x; i < kTileWords; i += blockDim.x) tile[i] = in[i];
  fence_async_proxy();
  __syncthreads();
  return tile;
}
constexpr int kSpaceBytes = 4 * kTileWords + 2048;

__device__ bool is_elected() {
  unsigned elected = 0;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
               : "=r"(elected));
  return elected != 0;
}

__global__ void elections(const unsigned* in, unsigned* out) {
  const unsigned x = in[thread_index()];
  const unsigned members = __ballot_sync(0xffffffff, x % 3 == 0);
  if (x % 3 != 0) return;
  asm volatile("{ .reg .pred p; elect.sync %0|p, %1; @p add.u32 %0, %0, 100; }"
               : "=r"(out[thread_index()])
               : "r"(members));
}

// A producer warp keeps two stages filled for two consumer warps.
__global__ void ring(const unsigned* in, unsigned* out) {
  __shared__ __align__(16) unsigned stages[2][64];
  __shared__ std::uint64_t full[2], empty[2];
  if (threadIdx.x < 2) {
    init_barrier(shared_address(&full[threadIdx.x]), 1);
    init_barrier(shared_address(&empty[threadIdx.x]), 2);
    fence_async_proxy();
  }
  __syncthreads();
  const bool produces = threadIdx.x >= 64;
  if (produces && !is_elected()) return;
  unsigned digest = 0;
  for (int round = 0; round < 9; ++round) {
    const unsigned filled = shared_address(&full[round % 2]);
    const unsigned emptied = shared_address(&empty[round % 2]);
    if (produces) {
      wait_for(emptied, round / 2 % 2 ^ 1);
      arrive_expecting(filled, sizeof stages[0]);
      asm volatile(
          "cp.async.bulk.prefetch.L2.global [%1], 256;"
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, "
          "[%2];" ::"r"(shared_address(stages[round % 2])),
          "l"(in + 12 * round), "r"(filled)
          : "memory");
    } else {
      wait_for(filled, round / 2 % 2);
      digest = mix(digest, stages[round % 2][63 - threadIdx.x]);
      __syncwarp();
      if (threadIdx.x % 32 == 0) arrive(emptied);
    }
  }
  out[thread_index()] = digest;
}

// clang-format off
#define REDUCTIONS(X) \
  X("add.u32") X("add.s32") X("add.u64") X("add.f32") X("add.f64") X("add.noftz.f16") \
  X("add.noftz.bf16") X("min.u32") X("min.s32") X("min.u64") X("min.s64") X("min.f16") \
  X("min.bf16") X("max.u32") X("max.s32") X("max.u64") X("max.s64") X("max.f16") X("max.bf16") \
  X("inc.u32") X("dec.u32") X("and.b32") X("or.b64") X("xor.b32")
// clang-format on

__global__ void reduce_in_bulk(const unsigned* in, unsigned* out, int form) {
  const unsigned from = shared_address(fill_tile(in));
  if (threadIdx.x != 0) return;
#define ISSUE(FORM)                                                         \
  if (form-- == 0) {                                                        \
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." FORM \
                 " [%0], [%1], 4096;" ::"l"(out),                           \
                 "r"(from)                                                  \
                 : "memory");                                               \
  }
  REDUCTIONS(ISSUE)
#undef ISSUE
  finish_bulk_stores();
}

struct Copy {
  unsigned rank;
  int at[5];
  unsigned bytes;
  int skew;
};

// `BEFORE` and `AFTER` are the text on either side of the map and its coordinates.
#define TENSOR_COPY_AT(OPCODE, RANK, BEFORE, COORDINATES, AFTER)                                \
  if (copy.rank == RANK) {                                                                      \
    asm volatile(OPCODE "." #RANK "d." BEFORE " [%0, {" COORDINATES "}]" AFTER ";" ::"l"(&map), \
                 "r"(shared_address(tile)), "r"(barrier), "r"(copy.at[0]), "r"(copy.at[1]),     \
                 "r"(copy.at[2]), "r"(copy.at[3]), "r"(copy.at[4])                              \
                 : "memory");                                                                   \
  }
#define TENSOR_COPY(OPCODE, BEFORE, AFTER)                   \
  TENSOR_COPY_AT(OPCODE, 1, BEFORE, "%3", AFTER)             \
  TENSOR_COPY_AT(OPCODE, 2, BEFORE, "%3, %4", AFTER)         \
  TENSOR_COPY_AT(OPCODE, 3, BEFORE, "%3, %4, %5", AFTER)     \
  TENSOR_COPY_AT(OPCODE, 4, BEFORE, "%3, %4, %5, %6", AFTER) \
  TENSOR_COPY_AT(OPCODE, 5, BEFORE, "%3, %4, %5, %6, %7", AFTER)

__global__ void load_box(const __grid_constant__ CUtensorMap map, Copy copy, unsigned* out) {
  __shared__ std::uint64_t full;
  const unsigned barrier = shared_address(&full);
  if (threadIdx.x == 0) init_barrier(barrier, 1);
  const unsigned* tile = fill_tile(out, copy.skew);
  if (threadIdx.x == 0) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
    arrive_expecting(barrier, copy.bytes);
    TENSOR_COPY("cp.async.bulk.tensor",
                "shared::cluster.global.tile.mbarrier::complete_tx::bytes [%1],", ", [%2]")
  }
  const bool arrived = wait_for(barrier, 0);
  for (int i = threadIdx.x; i < kTileWords; i += blockDim.x) out[i] = tile[i];
  if (threadIdx.x == 0) out[kTileWords] = arrived;
}

enum Store { kCopy, kAdd, kMin, kMax };

// This one finds its map in global memory.
__global__ void store_box(const CUtensorMap* stored, Copy copy, const unsigned* in, Store store) {
  const CUtensorMap& map = *stored;
  const unsigned* tile = fill_tile(in, copy.skew);
  const unsigned barrier = 0;
  if (threadIdx.x != 0) return;
  asm volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(&map) : "memory");
  if (store == kCopy) {
    TENSOR_COPY("cp.async.bulk.tensor", "global.shared::cta.bulk_group", ", [%1]")
  } else if (store == kAdd) {
    TENSOR_COPY("cp.reduce.async.bulk.tensor", "global.shared::cta.add.bulk_group", ", [%1]")
  } else if (store == kMin) {
    TENSOR_COPY("cp.reduce.async.bulk.tensor", "global.shared::cta.min.tile.bulk_group", ", [%1]")
  } else {
    TENSOR_COPY("cp.reduce.async.bulk.tensor", "global.shared::cta.max.tile.bulk_group", ", [%1]")
  }
  finish_bulk_stores();
}

// By CUtensorMapDataType.
constexpr unsigned kElementBytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

struct Trial {
  TensorShape shape;
  Copy copy{};
  int words = 0;  // Of the tensor, with the padding of its rows.
  std::string name;
};

// Boxes hang over the tensor's ends. Only a load may start before it.
Trial make_trial(int number, int type, bool loads) {
  Random random(2 * number + loads);
  Trial trial;
  TensorShape& shape = trial.shape;
  const unsigned element = kElementBytes[type];
  const unsigned chunk = 16 / element;
  shape.type = static_cast<CUtensorMapDataType>(type);
  shape.rank = trial.copy.rank = 1 + number % 5;
  shape.swizzle = static_cast<CUtensorMapSwizzle>(number % 4);
  if (type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16) {
    shape.fill = static_cast<CUtensorMapFloatOOBfill>(random.below(2));
  }
  const unsigned widest = shape.swizzle != CU_TENSOR_MAP_SWIZZLE_NONE ? 1 << shape.swizzle : 7;
  shape.box[0] = chunk * (random.below(3) == 0 ? 1 + random.below(widest) : widest);
  shape.sizes[0] = 1 + random.below(2 * shape.box[0]);
  const int first_chunk = static_cast<int>(random.below((shape.sizes[0] + chunk - 1) / chunk));
  trial.copy.at[0] = (first_chunk - (loads ? random.below(3) : 0)) * chunk;
  trial.copy.bytes = shape.box[0] * element;
  trial.copy.skew = random.below(4) == 0 ? 128 * random.below(8) : 0;

  constexpr unsigned kTallest[] = {0, 0, 24, 7, 3, 2};
  std::uint64_t extent = (shape.sizes[0] * element + 15) / 16 * 16;
  for (unsigned axis = 1; axis < shape.rank; ++axis) {
    shape.strides[axis - 1] = extent + 16 * random.below(2);
    shape.box[axis] = kTallest[shape.rank] - random.below(kTallest[shape.rank] / 2 + 1);
    shape.steps[axis] = random.below(4) == 0 ? 2 + random.below(2) : 1;
    shape.sizes[axis] = kTallest[shape.rank] + random.below(2);
    trial.copy.at[axis] = random.below(kTallest[shape.rank] / 2 + 1) - (loads && random.below(2));
    trial.copy.bytes *= (shape.box[axis] + shape.steps[axis] - 1) / shape.steps[axis];
    extent = shape.strides[axis - 1] * shape.sizes[axis];
  }
  trial.words = static_cast<int>(extent / 4);
  trial.name = " " + std::to_string(number) + ", type " + std::to_string(type) + ", rank " +
               std::to_string(shape.rank) + ", swizzle " + std::to_string(shape.swizzle);
  return trial;
}

void try_load(const std::string& name, const Trial& trial) {
  const DeviceArray<unsigned> tensor(operands(trial.words, trial.words));
  const DeviceArray<unsigned> out(std::vector<unsigned>(kTileWords + 1, 0xb));
  load_box<<<1, 64, kSpaceBytes>>>(map_of(trial.shape, tensor.data()), trial.copy, out.data());
  print(name + trial.name, out.read());
}

void try_store(const std::string& name, const Trial& trial, Store store) {
  const DeviceArray<unsigned> tensor(operands(trial.words, trial.words));
  const DeviceArray<unsigned> in(operands(kTileWords, 7));
  const DeviceArray<CUtensorMap> map(std::vector{map_of(trial.shape, tensor.data())});
  store_box<<<1, 64, kSpaceBytes>>>(map.data(), trial.copy, in.data(), store);
  print(name + trial.name, tensor.read());
}

int main() {
  run_words("elections", elections);
  run_words("ring", ring);
  int form = 0;
#define NAME(FORM) FORM,
  for (const std::string name : {REDUCTIONS(NAME)}) {
    const DeviceArray<unsigned> in(operands(kTileWords, 1)), out(operands(1024, 2));
    reduce_in_bulk<<<1, 64, kSpaceBytes>>>(in.data(), out.data(), form++);
    print("reduction " + name, out.read());
  }
  for (int number = 0; number < 130; ++number) {
    try_load("load", make_trial(number, number % 13, true));
    try_store("store", make_trial(number, number % 13, false), kCopy);
  }
  int number = 0;
  for (int repeat = 0; repeat < 3; ++repeat) {
    for (const int type : {2, 3, 4, 6, 7, 9, 10}) {
      try_store("add", make_trial(++number, type, false), kAdd);
    }
    for (const int type : {2, 3, 4, 5, 6, 9}) {
      try_store("min", make_trial(++number, type, false), kMin);
      try_store("max", make_trial(++number, type, false), kMax);
    }
  }
}
