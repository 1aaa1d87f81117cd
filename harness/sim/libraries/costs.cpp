// The rates are fitted to benchmarks/calibration/libraries.cu.
#include "sim/libraries/costs.h"

#include <algorithm>
#include <cmath>

#include "protocol/report.h"

namespace warpbook::sim::libraries {
namespace {

constexpr double kKernelSeconds = 3.5e-6;

// What cuBLAS reaches on large matrices, on one SM in one cycle.
double multiply_adds_per_cycle(Arithmetic arithmetic) {
  switch (arithmetic) {
    case Arithmetic::kFloat:
      return 98;
    case Arithmetic::kDouble:
      return 116;
    case Arithmetic::kTf32:
      return 750;
    case Arithmetic::kHalf:
      break;
  }
  return 1550;
}

bool has_large_prime_factor(std::int64_t length) {
  constexpr int kLargestRadix = 127;
  for (int factor = 2; factor <= kLargestRadix; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length != 1;
}

class EffortMeter final : public model::LaunchMeter {
 public:
  EffortMeter(const Effort& effort, const GpuSpec& gpu)
      : effort_(effort),
        computing_(effort.multiply_adds / multiply_adds_per_cycle(effort.arithmetic) / gpu.sms *
                   gpu.cycle_seconds()),
        moving_(effort.passes * (effort.bytes_read + effort.bytes_written) *
                gpu.seconds.dram_byte) {}

  model::KernelCost cost() const override {
    const double busy = std::max(computing_, moving_);
    const double seconds = effort_.passes * kKernelSeconds + busy;
    return {.seconds = seconds, .device_share = busy / seconds};
  }

  void describe(records::Launch& record) const override {
    auto& counts = record.counters.counts;
    counts["global_load_bytes"] = std::llround(effort_.bytes_read);
    counts["global_store_bytes"] = std::llround(effort_.bytes_written);
  }

 private:
  Effort effort_;
  double computing_;
  double moving_;
};

}  // namespace

Effort transform_effort(const Layout& input, const Layout& output) {
  constexpr std::int64_t kLongestInOnePass = 16384;  // It must fit in shared memory.
  Effort effort{input.type.bytes == 8 ? Arithmetic::kDouble : Arithmetic::kFloat, 0, input.bytes(),
                output.bytes(), 0};
  for (int axis = 0; axis < Layout::kBatch; ++axis) {
    const std::int64_t length = std::max(input.axes[axis].count, output.axes[axis].count);
    if (length == 1) continue;
    const int passes = length > kLongestInOnePass ? 2 : 1;
    effort.passes += has_large_prime_factor(length) ? 3 * passes : passes;
    effort.multiply_adds += 2 * output.elements() * std::log2(static_cast<double>(length));
  }
  effort.passes = std::max(effort.passes, 1);
  return effort;
}

std::unique_ptr<model::LaunchMeter> meter_of(const Effort& effort, const GpuSpec& gpu) {
  return std::make_unique<EffortMeter>(effort, gpu);
}

}  // namespace warpbook::sim::libraries
