// The handles of cuBLAS and the plans of cuFFT, and their work, which goes through the streams as
// a kernel's does.
#pragma once

#include "sim/libraries/costs.h"
#include "sim/runtime/libraries/operands.h"
#include "sim/runtime/streams/streams.h"

namespace warpbook::sim::runtime {

struct BlasHandle : Resource {
  Handle stream = kLegacyStream;
  bool scalars_on_device = false;
  int math_mode = 0;  // A cublasMath_t.
};

struct FftPlan : Resource {
  Handle stream = kLegacyStream;
  int type = 0;  // A cufftType, or 0 until the plan is made.
  struct Sides {
    libraries::Layout input, output;
  } out_of_place, in_place;
};

class Libraries {
 public:
  Libraries(Region& region, Devices& devices, HandleCounter& handles, Memory& memory,
            Streams& streams, Scheduler& scheduler)
      : region_(region),
        devices_(devices),
        memory_(memory),
        streams_(streams),
        scheduler_(scheduler),
        blas_handles_(handles, "cuBLAS handle"),
        fft_plans_(handles, "cuFFT plan") {}

  HandleTable<BlasHandle>& blas_handles() { return blas_handles_; }
  HandleTable<FftPlan>& fft_plans() { return fft_plans_; }

  using Work = std::function<void(Operands&)>;
  void submit(ApiCall& call, Handle stream, const libraries::Effort& effort, Work work);

  void reset_device(int device);
  void report_leaks() const;

 private:
  Outcome run(const Work& work, const libraries::Effort& effort, LaunchRecord record,
              const Placement& place);

  Region& region_;
  Devices& devices_;
  Memory& memory_;
  Streams& streams_;
  Scheduler& scheduler_;
  HandleTable<BlasHandle> blas_handles_;
  HandleTable<FftPlan> fft_plans_;
};

}  // namespace warpbook::sim::runtime
