// Runs launches on the engine, with the observers that the options ask for.
#pragma once

#include "sim/runtime/kernels/long_launches.h"
#include "sim/runtime/kernels/modules.h"
#include "sim/runtime/textures/textures.h"

namespace warpbook::sim::runtime {

class KernelRunner {
 public:
  KernelRunner(Region& region, Devices& devices, StreamRaceChecker& races, Scheduler& scheduler,
               Memory& memory, Textures& textures)
      : region_(region),
        devices_(devices),
        races_(races),
        scheduler_(scheduler),
        memory_(memory),
        textures_(textures) {}

  // `launch` has its shape and its parameters, and they are valid.
  Task task(ApiCall& call, const Kernel& kernel, Launch launch);
  void begin_region();

 private:
  Outcome run(CodeModule& module, Launch launch, LaunchRecord record, const Placement& place);
  void apply_options(Launch& launch);
  void keep_output(std::string& kept, std::string_view text, int device);
  LaunchResult run_on_engine(ApiCall& call, CodeModule& module, const Launch& launch,
                             const LaunchRecord& record);
  void report_findings(ApiCall& call, const LaunchRecord& record);
  void fix_buffer_sizes(const std::set<std::string>& callees, int device);

  void explain_null_pointers(std::vector<Finding>& findings, int device);

  Region& region_;
  Devices& devices_;
  StreamRaceChecker& races_;
  Scheduler& scheduler_;
  Memory& memory_;
  Textures& textures_;
  ProgressLog progress_;
  FindingLog findings_;  // Of the launch that is running.
  // These five start afresh with each region.
  std::optional<Finding> full_heap_;  // The latest malloc in a kernel that gave null.
  std::unique_ptr<Observer> race_checker_;
  std::uint64_t launches_ = 0;
  std::uint64_t instructions_ = 0;
  std::uint64_t launches_past_allowance_ = 0;
};

}  // namespace warpbook::sim::runtime
