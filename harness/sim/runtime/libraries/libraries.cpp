#include "sim/runtime/libraries/libraries.h"

#include <algorithm>
#include <cmath>

namespace warpbook::sim::runtime {
namespace {

// About half a minute's work.
constexpr double kMostMultiplyAdds = 2.5e11;

}  // namespace

void Libraries::submit(ApiCall& call, Handle handle, const libraries::Effort& effort, Work work) {
  Stream& stream = streams_.at(call, handle);
  stream.require_device(call, call.device());
  LaunchRecord record;
  record.kernel = call.name();
  record.device = call.device();
  record.site = call.site();
  if (!stream.capture) call.spend(model::HostCall::kLaunch);
  const auto run_it = [this, work = std::move(work), effort, record](const Placement& place) {
    return run(work, effort, record, place);
  };
  streams_.submit(call, stream, {TaskType::kKernel, record.kernel, record.site, run_it});
}

Outcome Libraries::run(const Work& work, const libraries::Effort& effort, LaunchRecord record,
                       const Placement& place) {
  const Options& options = region_.options();
  Report& report = region_.report();
  if (const double scale = effort.multiply_adds / kMostMultiplyAdds; scale > options.limit_scale) {
    scheduler_.set_fault(CudaError::kNotSupported);
    throw Unsupported(record.kernel + " of this size without --limit-scale " +
                      std::to_string(std::llround(std::min(std::ceil(scale), 1e18))));
  }

  Operands operands(memory_, region_, place, record.kernel.c_str(), record.site);
  // What a sampled launch left unwritten is not the program's mistake.
  memory_.begin_launch(place.call, options.checks && !report.sampled);
  try {
    work(operands);
  } catch (const BadOperand&) {
    scheduler_.set_fault(CudaError::kIllegalAddress);
  }
  memory_.end_launch();

  Outcome outcome;
  outcome.footprints = operands.footprints();
  const auto meter = libraries::meter_of(effort, devices_.modelled_gpu());
  model::Work& timed = outcome.work.emplace();
  timed.device = record.device;
  timed.kernel = meter->cost();
  record.stream = place.stream;
  record.modelled_seconds = timed.kernel.seconds;
  report.add_launch(record, meter.get(), options.checks ? &outcome.footprints : nullptr);
  return outcome;
}

void Libraries::reset_device(int device) {
  blas_handles_.erase_on_device(device);
  fft_plans_.erase_on_device(device);
}

// Both are slow to make, so an answer does well to keep them from call to call.
void Libraries::report_leaks() const {
  if (!region_.is_whole_program()) return;
  blas_handles_.report_leaks(region_);
  fft_plans_.report_leaks(region_);
}

}  // namespace warpbook::sim::runtime
