// The same histogram from CUB, for `warpbook bench` to compare with.
#include <cub/device/device_histogram.cuh>

#include "../../cub_scratch.cuh"

constexpr int kBins = 256;

void histogram(const unsigned char* data, unsigned* bins, int n) {
  with_scratch([&](void* scratch, size_t& bytes) {
    // CUB asks for the number of edges between and around the bins, and for the outer two.
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, data, bins, kBins + 1, 0, kBins, n);
  });
}
