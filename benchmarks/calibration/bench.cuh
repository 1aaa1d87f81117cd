// Times groups of cases, on a GPU or on the simulator, and prints a JSON line for each case.
// The first case of a group is the one that the others are compared with. Arguments name the
// groups to run. The kernels are only timed: they are no reference solutions.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

constexpr int kN = 1 << 24;
constexpr int kSide = 1 << 12;  // Of a square of kN elements.
constexpr int kBlocks = kN / 256;
constexpr int kMultiprocessors = 132;
constexpr int kSlack = 1 << 18;  // Elements past the end of each array, for halos.
constexpr size_t kBytes = sizeof(float) * kN;

struct Data {
  float* a;  // Uniform in [0, 1).
  float* b;
  unsigned* keys;  // Random bits.
  float* out;
  float* other;
  unsigned* zeros;  // 16 MB, cleared before each run.
};

struct Case {
  std::string name;
  std::function<void()> run;
};

struct Group {
  std::string name;
  std::vector<Case> cases;
  bool on_host_clock = false;  // Otherwise between two events.
};

std::vector<Group> make_groups(const Data& data);

__device__ inline int thread_id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int thread_row() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ inline int thread_count() { return gridDim.x * blockDim.x; }

__device__ inline unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

__device__ inline float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0U, value, step);
  return value;
}

__global__ void fill_inputs(Data data) {
  const int i = thread_id();
  data.keys[i] = mix(i);
  data.a[i] = (mix(i + kN) >> 8) * 0x1p-24f;
  data.b[i] = (mix(i + 3 * kN) >> 8) * 0x1p-24f;
}

inline void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

template <typename T>
T* allocate(size_t count) {
  T* pointer = nullptr;
  require(cudaMalloc(&pointer, count * sizeof(T)));
  return pointer;
}

constexpr size_t kZeroBytes = 16 << 20;

// The median of several runs, each with a cold L2.
inline double measure(const Group& group, const Case& timed, const Data& data) {
  constexpr size_t kFlushBytes = 128 << 20;
  static char* const flush = allocate<char>(kFlushBytes);
  cudaEvent_t start, stop;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  std::vector<double> samples;
  double total = 0;
  while (samples.size() < 4 || (samples.size() < 16 && total < 0.1)) {
    require(cudaMemsetAsync(data.zeros, 0, kZeroBytes));
    require(cudaMemsetAsync(flush, 1, kFlushBytes));
    require(group.on_host_clock ? cudaDeviceSynchronize() : cudaEventRecord(start));
    const auto began = std::chrono::steady_clock::now();
    timed.run();
    if (!group.on_host_clock) require(cudaEventRecord(stop));
    require(cudaDeviceSynchronize());
    double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    require(cudaGetLastError());
    if (!group.on_host_clock) {
      float milliseconds = 0;
      require(cudaEventElapsedTime(&milliseconds, start, stop));
      seconds = milliseconds * 1e-3;
    }
    samples.push_back(seconds);
    total += seconds;
  }
  samples.erase(samples.begin());  // The warm-up.
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

int main(int argc, char** argv) {
  const auto begin =
      reinterpret_cast<void (*)(const char*)>(dlsym(RTLD_DEFAULT, "warpbook_sim_begin"));
  const auto end = reinterpret_cast<const char* (*)()>(dlsym(RTLD_DEFAULT, "warpbook_sim_end"));
  const Data data = {allocate<float>(kN + kSlack),    allocate<float>(kN + kSlack),
                     allocate<unsigned>(kN + kSlack), allocate<float>(kN + kSlack),
                     allocate<float>(kN + kSlack),    allocate<unsigned>(kZeroBytes / 4)};
  if (begin != nullptr) begin(R"({"meter": false, "sample_above": 0})");
  fill_inputs<<<(kN + kSlack) / 256, 256>>>(data);
  if (begin != nullptr) end();

  for (const Group& group : make_groups(data)) {
    if (argc > 1 && std::find(argv + 1, argv + argc, group.name) == argv + argc) continue;
    for (const Case& timed : group.cases) {
      std::printf(R"({"group": "%s", "case": "%s", )", group.name.c_str(), timed.name.c_str());
      if (begin == nullptr) {
        std::printf("\"seconds\": %.4g}\n", measure(group, timed, data));
      } else {
        require(cudaMemset(data.zeros, 0, kZeroBytes));
        begin("{}");
        timed.run();
        require(cudaDeviceSynchronize());
        std::printf("\"on_host_clock\": %d, \"report\": %s}\n", group.on_host_clock, end());
      }
      std::fflush(stdout);
    }
  }
}
