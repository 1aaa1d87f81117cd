// Thrust's and CUB's device-wide algorithms give the standard library's results, and no finding.
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cstdio>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "../../harness/sim/runtime/control.h"

namespace {

constexpr int kCount = 20'000;  // Several tiles, so that blocks look back at one another.
using Host = std::vector<int>;
using Device = thrust::device_vector<int>;
int failures = 0;

void expect(const char* what, bool holds) {
  if (!holds) std::printf("wrong: %s\n", what);
  failures += !holds;
}

bool same(const Device& found, const Host& wanted) {
  Host copy(found.size());
  thrust::copy(found.begin(), found.end(), copy.begin());
  return copy == wanted;
}

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

struct ByLastDigit {
  __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

// CUB is called once for the size of its scratch memory, and once to work.
template <typename Call>
void with_scratch(Call call) {
  std::size_t bytes = 0;
  call(nullptr, bytes);
  char* scratch = nullptr;
  cudaMalloc(&scratch, bytes);
  call(scratch, bytes);
  cudaFree(scratch);
}

void try_thrust(const Host& values) {
  const Device given(values.begin(), values.end());
  Device result(kCount);
  Host wanted(kCount);
  expect("reduce",
         thrust::reduce(given.begin(), given.end()) == std::reduce(values.begin(), values.end()));
  expect("max_element", thrust::max_element(given.begin(), given.end()) - given.begin() ==
                            std::max_element(values.begin(), values.end()) - values.begin());

  thrust::transform(given.begin(), given.end(), given.begin(), result.begin(),
                    cuda::std::plus<int>());
  std::transform(values.begin(), values.end(), values.begin(), wanted.begin(), std::plus<int>());
  expect("transform", same(result, wanted));

  thrust::inclusive_scan(given.begin(), given.end(), result.begin());
  std::inclusive_scan(values.begin(), values.end(), wanted.begin());
  expect("scan", same(result, wanted));

  thrust::copy_if(given.begin(), given.end(), result.begin(), IsOdd());
  std::copy_if(values.begin(), values.end(), wanted.begin(), IsOdd());
  expect("copy_if", same(result, wanted));

  result = given;
  wanted = values;
  thrust::stable_sort(result.begin(), result.end(), ByLastDigit());
  std::stable_sort(wanted.begin(), wanted.end(), ByLastDigit());
  expect("merge sort", same(result, wanted));

  thrust::sort(result.begin(), result.end());
  std::sort(wanted.begin(), wanted.end());
  expect("radix sort", same(result, wanted));

  Device keys(kCount), sums(kCount);
  const auto ends = thrust::reduce_by_key(result.begin(), result.end(), result.begin(),
                                          keys.begin(), sums.begin());
  expect("reduce_by_key's sums", sums[7] == 7 * std::count(values.begin(), values.end(), 7));
  expect("reduce_by_key's keys",
         ends.first - keys.begin() == std::unique(wanted.begin(), wanted.end()) - wanted.begin());
}

void try_cub(const Host& values) {
  const Device given(values.begin(), values.end());
  const Device offsets{0, 5, 5, kCount};
  Device result(10);
  const int* const in = given.data().get();
  int* const out = result.data().get();
  with_scratch([&](void* scratch, std::size_t& bytes) {
    cub::DeviceHistogram::HistogramEven(scratch, bytes, in, out, 11, 0, 1000, kCount);
  });
  Host bins(10);
  for (const int value : values) ++bins[value / 100];
  expect("histogram", same(result, bins));

  const int* const starts = offsets.data().get();
  with_scratch([&](void* scratch, std::size_t& bytes) {
    cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, 3, starts, starts + 1);
  });
  expect("segmented sum",
         result[1] == 0 && result[2] == std::reduce(values.begin() + 5, values.end()));
}

}  // namespace

int main() {
  std::mt19937 random(1);
  Host values(kCount);
  for (int& value : values) value = static_cast<int>(random() % 1000);
  warpbook_sim_begin("");
  try_thrust(values);
  try_cub(values);
  const std::string report = warpbook_sim_end();
  for (const std::string list : {"findings", "unsupported", "internal_errors"}) {
    const std::size_t at = report.find('"' + list + "\":");
    expect(report.substr(at, 2000).c_str(), report.compare(at + list.size() + 3, 2, "[]") == 0);
  }
  return failures;
}
