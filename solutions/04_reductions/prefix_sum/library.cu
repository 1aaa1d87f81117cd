// The same scan from CUB, for `warpbook bench` to compare with.
#include <cub/device/device_scan.cuh>

#include "../../cub_scratch.cuh"

void prefix_sum(const int* in, int* out, int* /*scratch*/, int n) {
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n);
  });
}
