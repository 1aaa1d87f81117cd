// The same sum from CUB, for `warpbook bench` to compare with.
#include <cub/device/device_reduce.cuh>

#include "../../cub_scratch.cuh"

void reduce_sum(const float* in, float* sum, int n) {
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, in, sum, n);
  });
}
