// Microbenchmarks: each group loads one part of the GPU. The model's constants are fitted to them.
#include "bench.cuh"

__constant__ float constants[16384];

__global__ void nothing(float* out, int n) {
  if (n < 0) *out = 0;
}

__global__ void read_strided(const float* in, float* out, int stride) {
  const float value = in[thread_id() * stride];
  if (value < 0) *out = value;
}

__global__ void write_strided(float* out, int stride) { out[thread_id() * stride] = 1; }

__global__ void read_random(const float* in, float* out, unsigned mask) {
  const float value = in[mix(thread_id()) & mask];
  if (value < 0) *out = value;
}

__global__ void write_random(float* out, unsigned mask) { out[mix(thread_id()) & mask] = 1; }

__global__ void chase(const unsigned* keys, float* out, unsigned mask, int steps) {
  unsigned at = thread_id();
  for (int k = 0; k < steps; ++k) at = (keys[at] + k) & mask;
  out[thread_id()] = at;
}

__global__ void reread(const float* in, float* out, int stride, int shift, int rounds) {
  const float* mine = in + threadIdx.x % 32 * stride + shift;
  float sum = 0;
  for (int round = 0; round < rounds; ++round, mine += 256) {
    for (int k = 0; k < 8; ++k) sum += mine[k * 32];
  }
  out[thread_id()] = sum;
}

__global__ void reread_shared(float* out, int stride, int rounds) {
  __shared__ float tile[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) tile[i] = i;
  __syncthreads();
  float sum = 0;
  for (int round = 0; round < rounds; ++round) {
    for (int k = 0; k < 8; ++k) sum += tile[threadIdx.x % 32 * stride + round + k * 64];
  }
  out[thread_id()] = sum;
}

enum Operation {
  kFma,
  kLogic,
  kMultiply,
  kDivide,
  kRemainder,
  kRoot,
  kFastSine,
  kSine,
  kExp,
  kToInt,
  kShuffle,
  kBarrier
};

template <Operation kOperation, typename T>
__global__ void repeat(float* out, T operand, int rounds) {
  T x = threadIdx.x + operand;
  for (int round = 0; round < rounds; ++round) {
    if constexpr (kOperation == kFma) x = x * operand + operand;
    if constexpr (kOperation == kLogic) x = (x ^ operand) + (x >> 3);
    if constexpr (kOperation == kMultiply) x = x * x + operand;
    if constexpr (kOperation == kDivide) x = operand / x + operand;
    if constexpr (kOperation == kRemainder) x = operand % x + 3;
    if constexpr (kOperation == kRoot) x = sqrt(x) + operand;
    if constexpr (kOperation == kFastSine) x = __sinf(x) + operand;
    if constexpr (kOperation == kSine) x = sin(x) + operand;
    if constexpr (kOperation == kExp) x = exp(-x) + operand;
    if constexpr (kOperation == kToInt) x = static_cast<int>(x) + operand;
    if constexpr (kOperation == kShuffle) x += __shfl_xor_sync(~0U, x, 1);
    if constexpr (kOperation == kBarrier) __syncthreads();
  }
  out[thread_id()] = x;
}

// Lanes go to `spread` random places that lie `gap` elements apart, or to consecutive ones.
template <typename T>
__global__ void add_at(T* bins, unsigned spread, int gap, bool consecutive) {
  const unsigned place = consecutive ? thread_id() : mix(thread_id());
  atomicAdd(bins + place % spread * gap, T{1});
}

template <typename T>
__global__ void add_to_one(const unsigned* keys, T* total) {
  atomicAdd(total, static_cast<T>(keys[thread_id()] & 3));
}

__global__ void maximum_in_one(const unsigned* keys, unsigned* best) {
  atomicMax(best, keys[thread_id()]);
}

__global__ void take_ticket(unsigned* counter, float* out) {
  out[thread_id()] = atomicAdd(counter, 1);
}

template <typename T, bool kOne>
__global__ void add_in_shared(float* out, unsigned mask, int rounds) {
  __shared__ T bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  unsigned key = mix(thread_id());
  for (int round = 0; round < rounds; ++round) {
    key = key * 1664525 + 1013904223;
    atomicAdd(bins + (key >> 24 & mask), static_cast<T>(kOne ? 1 : rounds));
  }
  __syncthreads();
  out[thread_id()] = bins[threadIdx.x];
}

__global__ void add_by_swapping(unsigned* totals, unsigned spread, int every) {
  if (threadIdx.x % every != 0) return;
  unsigned* total = totals + mix(thread_id()) % spread * 64;
  for (unsigned seen = *total, assumed = ~seen; seen != assumed;) {
    assumed = seen;
    seen = atomicCAS(total, assumed, assumed + 1);
  }
}

__global__ void add_under_lock(unsigned* locks, unsigned spread, int every) {
  if (threadIdx.x % every != 0) return;
  unsigned* lock = locks + mix(thread_id()) % spread * 64;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  volatile unsigned* total = lock + 32;
  *total = *total + 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void read_constants(float* out, unsigned mask, bool uniform, int rounds) {
  unsigned key = mix(uniform ? blockIdx.x : thread_id());
  float sum = 0;
  for (int round = 0; round < rounds; ++round) {
    key = key * 1664525 + 1013904223;
    sum += constants[key >> 16 & mask];
  }
  out[thread_id()] = sum;
}

template <int kSize>
__global__ void index_local(float* out, bool uniform, int rounds) {
  float values[kSize];
  for (int k = 0; k < kSize; ++k) values[k] = k;
  unsigned key = mix(uniform ? blockIdx.x : thread_id());
  for (int round = 0; round < rounds; ++round) {
    key = key * 1664525 + 1013904223;
    values[(key >> 16) % kSize] += 1;
  }
  out[thread_id()] = values[key % kSize];
}

template <typename T>
Case named(const char* word, T number, std::function<void()> run) {
  return {word + (" " + std::to_string(number)), std::move(run)};
}

template <Operation kOperation, typename T>
void add_operation(Group& wide, Group& narrow, const char* name, float* out, T operand) {
  wide.cases.push_back({name, [=] { repeat<kOperation><<<8192, 256>>>(out, operand, 128); }});
  narrow.cases.push_back({name, [=] { repeat<kOperation><<<1, 32>>>(out, operand, 4096); }});
}

std::vector<Group> make_groups(const Data& d) {
  Group launch{"empty blocks"}, reads{"strided reads"}, writes{"strided writes"};
  launch.cases.push_back({"one block", [=] { nothing<<<1, 32>>>(d.out, 0); }});
  for (int threads : {32, 256, 1024}) {
    launch.cases.push_back(
        named("threads", threads, [=] { nothing<<<kBlocks, threads>>>(d.out, 0); }));
  }
  for (int stride : {1, 2, 8, 16, 32}) {
    reads.cases.push_back(named(
        "stride", stride, [=] { read_strided<<<kBlocks / stride, 256>>>(d.a, d.out, stride); }));
    writes.cases.push_back(
        named("stride", stride, [=] { write_strided<<<kBlocks / stride, 256>>>(d.out, stride); }));
  }

  Group gathers{"random reads"}, scatters{"random writes"}, chains{"dependent reads"};
  for (int bits : {10, 15, 18, 22, 24}) {
    const unsigned mask = (1U << bits) - 1;
    gathers.cases.push_back(
        named("bits", bits, [=] { read_random<<<kBlocks, 256>>>(d.a, d.out, mask); }));
    scatters.cases.push_back(
        named("bits", bits, [=] { write_random<<<kBlocks, 256>>>(d.out, mask); }));
    chains.cases.push_back(
        named("bits", bits, [=] { chase<<<1, 1>>>(d.keys, d.out, mask, 4096); }));
  }

  Group l1{"L1 hits"}, banks{"shared strides"};
  for (int stride : {0, 1, 2, 4, 8, 32, 33}) {
    l1.cases.push_back(
        named("stride", stride, [=] { reread<<<8192, 256>>>(d.a, d.out, stride, 0, 16); }));
    banks.cases.push_back(
        named("stride", stride, [=] { reread_shared<<<8192, 256>>>(d.out, stride, 16); }));
  }
  l1.cases.push_back({"misaligned", [=] { reread<<<8192, 256>>>(d.a, d.out, 1, 1, 16); }});

  Group wide{"arithmetic rate"}, narrow{"arithmetic latency"};
  add_operation<kFma>(wide, narrow, "float fma", d.out, 0.5f);
  add_operation<kFma>(wide, narrow, "double fma", d.out, 0.5);
  add_operation<kLogic>(wide, narrow, "int logic", d.out, 77U);
  add_operation<kMultiply>(wide, narrow, "int multiply", d.out, 77U);
  add_operation<kMultiply>(wide, narrow, "long multiply", d.out, 77ULL);
  add_operation<kRemainder>(wide, narrow, "int remainder", d.out, 1000003);
  add_operation<kDivide>(wide, narrow, "float divide", d.out, 1.5f);
  add_operation<kDivide>(wide, narrow, "double divide", d.out, 1.5);
  add_operation<kRoot>(wide, narrow, "float root", d.out, 1.5f);
  add_operation<kRoot>(wide, narrow, "double root", d.out, 1.5);
  add_operation<kFastSine>(wide, narrow, "fast sine", d.out, 1.5f);
  add_operation<kSine>(wide, narrow, "float sine", d.out, 1.5f);
  add_operation<kExp>(wide, narrow, "float exp", d.out, 1.5f);
  add_operation<kToInt>(wide, narrow, "conversion", d.out, 1.5f);
  add_operation<kShuffle>(wide, narrow, "shuffle", d.out, 1.5f);
  add_operation<kBarrier>(wide, narrow, "barrier", d.out, 1.5f);

  float* const float_zeros = reinterpret_cast<float*>(d.zeros);
  constexpr int kAtomicBlocks = kBlocks / 4;
  Group atomics{"global atomics"};
  for (unsigned spread : {1, 8, 32, 64, 256, 4096, 1 << 20}) {
    atomics.cases.push_back(named(
        "random of", spread, [=] { add_at<<<kAtomicBlocks, 256>>>(d.zeros, spread, 1, false); }));
  }
  for (unsigned spread : {8, 32, 256, 1 << 20}) {
    atomics.cases.push_back(named("consecutive of", spread, [=] {
      add_at<<<kAtomicBlocks, 256>>>(d.zeros, spread, 1, true);
    }));
  }
  for (int gap : {8, 32, 64, 256}) {
    atomics.cases.push_back(named(
        "32 apart by", gap, [=] { add_at<<<kAtomicBlocks, 256>>>(d.zeros, 32, gap, false); }));
  }
  for (unsigned spread : {1, 256, 1 << 20}) {
    atomics.cases.push_back(named("floats, random of", spread, [=] {
      add_at<<<kAtomicBlocks, 256>>>(float_zeros, spread, 1, false);
    }));
  }
  Group counter{"one counter",
                {{"float", [=] { add_to_one<<<kAtomicBlocks, 256>>>(d.keys, float_zeros); }},
                 {"int", [=] { add_to_one<<<kAtomicBlocks, 256>>>(d.keys, d.zeros); }},
                 {"long",
                  [=] {
                    add_to_one<<<kAtomicBlocks, 256>>>(
                        d.keys, reinterpret_cast<unsigned long long*>(d.zeros));
                  }},
                 {"maximum", [=] { maximum_in_one<<<kAtomicBlocks, 256>>>(d.keys, d.zeros); }},
                 {"ticket", [=] { take_ticket<<<kAtomicBlocks, 256>>>(d.zeros, d.out); }}}};

  Group shared{"shared atomics"};
  for (unsigned bins : {256, 8, 1}) {
    shared.cases.push_back(named("increments, bins", bins, [=] {
      add_in_shared<unsigned, true><<<4096, 256>>>(d.out, bins - 1, 32);
    }));
    shared.cases.push_back(named("ints, bins", bins, [=] {
      add_in_shared<unsigned, false><<<4096, 256>>>(d.out, bins - 1, 32);
    }));
    shared.cases.push_back(named("floats, bins", bins, [=] {
      add_in_shared<float, false><<<4096, 256>>>(d.out, bins - 1, 32);
    }));
  }

  Group swaps{"retry loops"}, locks{"locks"};
  for (unsigned spread : {1, 64, 1024}) {
    swaps.cases.push_back(named("all threads, words", spread,
                                [=] { add_by_swapping<<<16, 256>>>(d.zeros, spread, 1); }));
    locks.cases.push_back(named("all threads, locks", spread,
                                [=] { add_under_lock<<<16, 256>>>(d.zeros, spread, 1); }));
  }
  for (int blocks : {128, 4096}) {
    swaps.cases.push_back(named("one a block, blocks", blocks,
                                [=] { add_by_swapping<<<blocks, 256>>>(d.zeros, 1, 256); }));
    locks.cases.push_back(named("one a block, blocks", blocks,
                                [=] { add_under_lock<<<blocks, 256>>>(d.zeros, 1, 256); }));
  }

  Group constant{"constant reads"};
  for (unsigned words : {4, 256, 1024, 4096, 16384}) {
    constant.cases.push_back(named(
        "uniform of", words, [=] { read_constants<<<4096, 256>>>(d.out, words - 1, true, 64); }));
    constant.cases.push_back(named("scattered of", words, [=] {
      read_constants<<<4096, 256>>>(d.out, words - 1, false, 16);
    }));
  }

  Group local{"local arrays"};
  for (bool uniform : {true, false}) {
    const char* const word = uniform ? "uniform of" : "scattered of";
    local.cases.push_back(
        named(word, 8, [=] { index_local<8><<<8192, 256>>>(d.out, uniform, 32); }));
    local.cases.push_back(
        named(word, 64, [=] { index_local<64><<<8192, 256>>>(d.out, uniform, 32); }));
  }

  return {launch, reads,   writes,  gathers, scatters, chains, l1,       banks, wide,
          narrow, atomics, counter, shared,  swaps,    locks,  constant, local};
}
