// The modelled time of a library's call. It comes from the sizes alone, since no PTX runs.
#pragma once

#include "sim/core/gpu_spec.h"
#include "sim/libraries/array.h"
#include "sim/model/model.h"

namespace warpbook::sim::libraries {

enum class Arithmetic { kFloat, kDouble, kTf32, kHalf };

struct Effort {
  Arithmetic arithmetic = Arithmetic::kFloat;
  double multiply_adds = 0;
  double bytes_read = 0;
  double bytes_written = 0;
  int passes = 1;  // Kernels, each of which goes through all those bytes.
};

Effort transform_effort(const Layout& input, const Layout& output);

// It gives the launch's time and its counters, and observes nothing.
std::unique_ptr<model::LaunchMeter> meter_of(const Effort& effort, const GpuSpec& gpu);

// What these calls cost the host, in seconds.
inline constexpr double kCreateHandleSeconds = 130e-6;
inline constexpr double kMakePlanSeconds = 300e-6;

}  // namespace warpbook::sim::libraries
