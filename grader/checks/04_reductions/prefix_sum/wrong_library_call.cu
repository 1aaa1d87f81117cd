// The library's scan, in place of a kernel of one's own.
#include <cub/device/device_scan.cuh>

void prefix_sum(const int* in, int* out, int* scratch, int n) {
  size_t bytes = sizeof(int) * (n + 1024);
  cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n);
}
